"""Stage 3: the files that every backend of a cell parses."""
