"""Scoring a text against a topic."""
