"""From arrays of scores to tags and structures. NumPy only."""
