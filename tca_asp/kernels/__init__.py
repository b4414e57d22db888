"""The inner loops that numba can compile, and how they are run."""
