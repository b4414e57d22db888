"""Reducts: what they must keep, and the search for them."""
