"""Stage 4: the engine's side of the worker protocol."""
