"""Readers and writers of texts and corpora."""
