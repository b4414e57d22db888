"""Concepts of every kind, queries on them, and their lattices."""
