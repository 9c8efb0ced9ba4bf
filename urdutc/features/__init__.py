"""From tokens to vectors: terms, their counts by class, scorers, selection and weighting."""
