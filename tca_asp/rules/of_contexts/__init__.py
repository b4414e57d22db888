"""Rules and consistency of decision contexts."""
