"""Where the encodings and example tables that ship with the package are."""

from functools import cache
from pathlib import Path


@cache
def bundled_folder(relative: str) -> Path:
    """A folder inside the installed package, or beside the package in a checkout."""
    package = Path(__file__).parents[1]
    return package / relative if (package / relative).is_dir() else package.parent / relative
