"""Thinc models under their registered names."""
