"""Building on a model without its training text. docs/correcting.md describes the method."""
