"""Stage 6: verdicts, as pure functions of records and arrays."""
