"""Contexts and decision tables."""
