"""A transformer over both texts."""
