"""Work on many pairs: classifying, ranking and sweeps."""
