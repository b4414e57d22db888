"""Certain rules of a table: all, the fewest, and the published procedure's."""
