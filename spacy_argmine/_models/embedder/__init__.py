"""A vector for each statement, near those that make the same point."""
