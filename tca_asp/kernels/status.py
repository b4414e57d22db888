"""What the compiler has done in this process, for those who must not load it to find out."""

from dataclasses import dataclass


@dataclass
class CompilerStatus:
    busy_until: float = 0.0
    """When the last compilation ended."""


compiler_status = CompilerStatus()
