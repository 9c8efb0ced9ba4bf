"""The desk: a workspace of stories, corrections and trained models. Its HTTP routes are in `urdutc.web`."""
