"""The quotes that keep a name from being read as a list, a negation or an implication."""

import re

NEGATION = r"(?:(?i:not)\s+|[-¬!~]\s*)"
_NEEDS_QUOTES = re.compile(rf"""\A(?:{NEGATION}|["'\s]|\Z)|[,，→\n\r]|->|\s=>(?:\s|\Z)|\s\Z""")
_ESCAPE = re.compile(r"\\(?:[nrt]|x[0-9a-f]{2})")


def written(name: str) -> str:
    """A name in the form that reads back as itself."""
    return in_quotes(name) if _NEEDS_QUOTES.search(name) else name


def in_quotes(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def without_escapes(name: str) -> str:
    """A name with the control characters that are printed as escapes."""
    return _ESCAPE.sub(lambda found: found[0].encode().decode("unicode_escape"), name)
