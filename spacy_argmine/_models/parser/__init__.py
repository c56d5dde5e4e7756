"""Argument graphs as dependency trees."""
