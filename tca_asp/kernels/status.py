"""What the compiler has done in this process, for those who must not load it to find out."""

from dataclasses import dataclass


@dataclass
class CompilerStatus:
    loaded: bool = False
    """numba is imported, so a kernel costs little to start."""
    busy_until: float = 0.0
    """When the last compilation ended."""


compiler_status = CompilerStatus()
