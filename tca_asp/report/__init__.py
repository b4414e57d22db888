"""What sums up a whole file: its inspection, overview and report, and notebook previews."""
