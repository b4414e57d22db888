"""The columns that matter in a noisy table."""
