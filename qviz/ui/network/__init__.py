"""The "Table or network" page."""
