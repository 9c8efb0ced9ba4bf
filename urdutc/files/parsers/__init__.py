"""The code that calls third-party parsers. It runs in a worker process: see `files/isolation.py`.

Each module has a generator `parse`, which takes and yields plain data. These modules import little, so that the worker
starts quickly.
"""
