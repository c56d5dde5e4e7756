"""Scores of predicted graphs against gold ones."""
