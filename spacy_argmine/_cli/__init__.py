"""The `argmine` command: each file parses, calls and prints."""
