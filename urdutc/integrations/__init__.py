"""urdutc inside other programs: a spaCy pipeline and a web service."""
