"""The classifiers of both papers. `catalog` has them by name."""
