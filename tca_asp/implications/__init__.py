"""Implications with negation: checking one, and bases."""
