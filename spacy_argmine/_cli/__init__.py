"""The `argmine` command: each file parses, calls and prints.

spaCy takes seconds to import, so a command imports its task only once it runs.
"""
