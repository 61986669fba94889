"""Stage 2: which rows to run, and what each one's result depends on."""
