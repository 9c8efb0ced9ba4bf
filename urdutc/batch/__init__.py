"""Labelling a stream of documents, and writing the results to a file or a pipe."""
