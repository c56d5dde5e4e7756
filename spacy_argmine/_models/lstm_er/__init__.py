"""LSTM-ER (Miwa and Bansal 2016)."""
