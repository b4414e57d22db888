"""A table's cells as they were written, and all that is settled about its columns."""
