"""The classifiers of both papers. `catalog` lists them by name."""
