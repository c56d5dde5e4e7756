"""Running one model over any number of documents: here, in several processes, or on Ray."""
