"""Stage 5: what is stored, and in which format."""
