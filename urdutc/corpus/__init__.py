"""Documents: reading, writing, removing duplicates, checking, and building a corpus from a recipe."""
