"""Rough sets: consistent blocks, approximations and granules."""
