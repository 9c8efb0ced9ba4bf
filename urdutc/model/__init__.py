"""The trained model: predict, explain, its file and its card. Needs numpy only."""
