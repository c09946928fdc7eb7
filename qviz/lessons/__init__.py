"""Lessons: Markdown files with their set-up and questions as data."""
