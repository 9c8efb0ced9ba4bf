"""A workspace of stories, corrections and trained models. It knows no HTTP."""
