"""The reinforcement learning itself. It needs NumPy, and nothing from the rest of qviz.

Start with textbook.py. docs/architecture.md gives an order for the rest.
"""
