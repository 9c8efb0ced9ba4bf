"""urdutc inside other programs: a spaCy pipeline."""
