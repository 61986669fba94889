"""Stage 7: what people and other programs read."""
