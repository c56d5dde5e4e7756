"""Laha and Raykar's (2016) architectures."""
