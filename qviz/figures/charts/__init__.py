"""The Lab's three small charts."""
