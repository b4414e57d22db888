"""Results as views of records, and those as text, JSON, CSV, LaTeX and HTML."""
