"""Finding values when the world's table of outcomes is known. Start with value_iteration.py."""
