"""The data layer: contexts, decision tables, scaling, bit sets and errors."""
