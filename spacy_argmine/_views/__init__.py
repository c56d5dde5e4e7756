"""Graphs and scores for people to read."""
