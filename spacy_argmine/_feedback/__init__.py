"""Feedback for writers, from a graph. Standard library only."""
