"""Implications with negation: checks, bases, association rules and exploration."""
