"""Boolean factorisation: few concepts that together cover a context."""
