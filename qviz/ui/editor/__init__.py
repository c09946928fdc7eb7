"""The Worlds page."""
