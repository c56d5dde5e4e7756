"""A folder for each model, with its torch module, its registered architecture and its pipe."""
