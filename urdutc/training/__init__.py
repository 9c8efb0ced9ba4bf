"""Training: it fits a classifier with a `Recipe`'s settings, calibrates it, and makes a `Model`.

Benchmarks fit their classifiers with the same code.
"""
