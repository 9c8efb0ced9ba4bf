"""Bytes to documents and back: archives, columns, one entry per format, and every writer with its guards."""
