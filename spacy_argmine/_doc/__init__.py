"""Between graphs and spaCy Docs."""
