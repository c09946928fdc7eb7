"""A student's own Q-learning, given on the command line or in Python, and never by a browser."""
