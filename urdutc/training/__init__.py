"""Recipe, then fit, then calibrate, then Model. Benchmarks fit with the same code."""
