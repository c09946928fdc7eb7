from hypothesis import settings

# Seeded, and never timed, so that a test gives the same answer on every machine.
settings.register_profile("qviz", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("qviz")
