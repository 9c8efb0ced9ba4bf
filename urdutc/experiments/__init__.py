"""Evaluation, benchmarks, ablations and their reports."""
