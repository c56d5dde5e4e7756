"""What the commands, the server and the Python API do."""
