"""UIMA CAS."""
