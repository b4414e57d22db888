"""What a reduct must keep, one family of criteria to a module."""
