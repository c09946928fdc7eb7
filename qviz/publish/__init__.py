"""`qviz publish`: writes the Lab and the lessons as a folder of static files."""
