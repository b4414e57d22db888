"""What every layer needs: errors, messages, deadlines, limits and results."""
