"""The torch layers and weight storage that models share."""
