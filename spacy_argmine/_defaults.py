"""Defaults that the command line shows without importing what they are defaults of."""

DEFAULT_MODEL = "essays"
DEBATE_MODEL = "debate"
#: The sentences that `rank` gives to the model.
SHORTLIST = 8000
EPOCHS = 12
