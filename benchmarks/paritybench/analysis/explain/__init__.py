"""`explain`: why a row failed, and a script that shows it."""
