"""The stock worker: one protocol loop, with a host for each language. It runs on Python 3.8 and later."""
