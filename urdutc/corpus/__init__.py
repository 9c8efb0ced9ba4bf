"""A corpus as a whole: duplicates, checks, passages, and building one from a recipe."""
