"""The published site: a page, and the Python that it runs in the visitor's own browser."""
