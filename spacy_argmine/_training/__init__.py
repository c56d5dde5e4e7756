"""What a training config names besides the pipes."""
