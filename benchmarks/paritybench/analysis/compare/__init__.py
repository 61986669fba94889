"""`compare` and `bisect`: what changed between two builds, and when."""
