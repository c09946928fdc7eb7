"""A small neural network in NumPy, and what it is shown of a world."""
