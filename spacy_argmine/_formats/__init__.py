"""Annotation formats. `table.py` lists them."""
