"""Learning from a larger model's vectors."""
