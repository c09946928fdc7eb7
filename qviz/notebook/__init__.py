"""`qviz.Lab`: the live Lab in a notebook."""
