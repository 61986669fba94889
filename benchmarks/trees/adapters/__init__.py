"""What runs inside the libraries' workers."""
