"""Sentences, equations and tables of numbers."""
