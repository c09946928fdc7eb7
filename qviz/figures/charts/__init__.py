"""The Lab's two small charts."""
