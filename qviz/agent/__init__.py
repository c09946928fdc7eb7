"""A student's own Q-learning, loaded from a file that is named on the command line."""
