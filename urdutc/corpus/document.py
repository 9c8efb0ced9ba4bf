"""Pickles of release 1.0 look for `Document` here."""

from urdutc.documents import Document

__all__ = ["Document"]
