"""Defaults that the command line shows without importing what they are defaults of."""

DEFAULT_MODEL = "general"
DEBATE_MODEL = "debate"
POINTS_MODEL = "points"
#: The sentences that `rank` gives to the model.
SHORTLIST = 2000
EPOCHS = 12
