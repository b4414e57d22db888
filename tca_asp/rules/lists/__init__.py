"""Ordered lists of rules, for noisy tables."""
