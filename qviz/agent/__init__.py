"""Runs a student's code. It comes from the command line or Python, never from a browser."""
