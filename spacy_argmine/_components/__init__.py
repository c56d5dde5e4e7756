"""spaCy pipes."""
