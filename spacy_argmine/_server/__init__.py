"""The HTTP API and its page. Importing `serving` imports neither FastAPI nor spaCy."""
