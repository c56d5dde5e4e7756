"""Published corpora, read as their makers hand them out."""
