"""The Argument Interchange Format, as AIFdb and OVA save it."""
