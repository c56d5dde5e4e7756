"""Bytes, files and archives, and the texts in them."""
