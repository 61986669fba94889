"""What runs inside the participants' workers."""
