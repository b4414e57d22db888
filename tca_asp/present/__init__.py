"""The presentation layer: text, JSON, CSV, LaTeX, diagrams and the report."""
