"""Stage 1: what a suite declares."""
