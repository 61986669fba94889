"""`evidence`: what may be claimed, and whether it is still fresh."""
