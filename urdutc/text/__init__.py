"""Urdu preprocessing: each step is a function or a small class, and `Preprocessor` composes them."""
