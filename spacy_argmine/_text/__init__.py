"""Paragraphs and windows of plain text. Standard library only."""
