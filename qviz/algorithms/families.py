"""The headings of the menu of algorithms, in order."""

ONE_STEP = "One step"
MANY_STEPS = "Many steps"
LEARNED_MODEL = "A learned model"
KNOWN_MODEL = "A known model"
PREDICTION = "Prediction"
NETWORK = "A network"
ADDED = "Your own"

FAMILIES = ONE_STEP, MANY_STEPS, LEARNED_MODEL, KNOWN_MODEL, PREDICTION, NETWORK, ADDED
