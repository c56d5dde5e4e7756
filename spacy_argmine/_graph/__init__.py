"""Units, relations, graphs and schemes. Standard library only."""
