"""Judging a text as a whole."""
