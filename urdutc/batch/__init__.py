"""Labelling a stream of documents into a file or a pipe."""
