"""The search layer: the solvers and the compiled loops, on plain arrays and text."""
