"""Tree parity against ape."""
