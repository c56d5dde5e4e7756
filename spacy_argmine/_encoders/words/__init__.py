"""Static word vectors and a character CNN."""
