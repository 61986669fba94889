"""The pls4all suite's methods, one family a file. `registry.py` puts them together."""
