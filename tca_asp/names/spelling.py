"""When two texts spell the same thing."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat

_FULL_WIDTH = {0xFF01 + offset: 0x21 + offset for offset in range(94)}
_TYPOGRAPHIC = {
    "*": "∗⁎✱﹡⋆",
    "?": "﹖",
    "-": "−‐‑‒–—―﹣",
    ",": "﹐",
    "'": "’",
    " ": "\xa0\u2009\u202f\u3000",
    "": "\u200b\u2060\ufeff",
}
# Unicode's compatibility form would also turn x² into x2, and ① into 1, which are other things.
_PLAIN = _FULL_WIDTH | {ord(form): plain for plain, forms in _TYPOGRAPHIC.items() for form in forms}
_PADDING = string.whitespace + "\0"
"""Fixed-width exports pad with NUL."""
_LETTERS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_DOUBLED_LETTERS = re.compile(r"(?:(.)\1+)+")
_VOWEL = re.compile(r"[aeiouy]|[^\x00-\x7f]")
_SHORT_WORDS = ("no", "ok", "on", "up", "hi", "lo", "in", "go", "ja")


def tidy(text: str) -> str:
    """Text without outer spaces, and with accents spelt one way."""
    return unicodedata.normalize("NFC", text.strip(_PADDING).strip())


def plain(text: str) -> str:
    """Tidy text, with full-width and typographic forms as the characters that they stand for.

    >>> plain(" −１．５"), plain("∗"), plain("x²")
    ('-1.5', '*', 'x²')
    """
    return text.strip(_PADDING) if text.isascii() else tidy(text.translate(_PLAIN))


def all_plain(texts: Sequence[str]) -> list[str]:
    """`plain` of each, without a Python call for each cell of an ASCII column."""
    if "".join(texts).isascii():
        return list(map(str.strip, texts, repeat(_PADDING)))
    return list(map(plain, texts))


def word(text: str) -> str:
    """What plain text has in common with its other spellings: a word in lower case and without a
    full stop, but a code as it is.

    >>> [word(text) for text in ("Sunny", "SUNNY", "sunny.", "Aa", "AABB", "AaBb", "mW")]
    ['sunny', 'sunny', 'sunny', 'Aa', 'AABB', 'AaBb', 'mW']
    """
    parts = _LETTERS.findall(text)
    usual_case = all(part.isupper() or part[1:] == part[1:].lower() for part in parts)
    if usual_case and any(_is_word(part.casefold()) for part in parts):
        return text.casefold().removesuffix(".").removesuffix("。")
    return text


def _is_word(letters: str) -> bool:
    if len(letters) < 3:
        return letters in _SHORT_WORDS
    return bool(_VOWEL.search(letters)) and not _DOUBLED_LETTERS.fullmatch(letters)


def identities(texts: Iterable[str]) -> dict[str, str]:
    """For each of a column's plain texts, a key that it shares only with its other spellings."""
    different = dict.fromkeys(texts)
    stems = [text.casefold().rstrip(".。") for text in different]
    if len(set(stems)) == len(stems):  # Spares a long column of names the work on each.
        return dict(zip(different, different))
    return {text: word(text) for text in different}


def commonest_spellings(names: Iterable[str]) -> dict[str, str]:
    """For each of these names, the commonest spelling of its word among them."""
    counts = Counter(names)
    keys = identities(map(plain, counts))
    commonest: dict[str, str] = {}
    return {name: commonest.setdefault(keys[plain(name)], name) for name, _ in counts.most_common()}
