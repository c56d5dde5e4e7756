"""What the formats of INCEpTION and WebAnno share."""
