"""The web service: its routes and its page."""
