"""Claims tested on small cases, and encodings tested against definitions."""
