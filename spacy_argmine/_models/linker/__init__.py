"""Typing and linking units."""
