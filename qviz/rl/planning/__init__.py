"""Finding exact values when the world's table of outcomes is known. Start with iteration.py."""
