"""How wide a text is, and how a label or the legend is broken into lines."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tca_asp.diagram.scene import Formula, Word

FONT_SIZE, LINE = 12.0, 14.0
_MOST_WORDS = 60
_LABEL_WIDTH, _FORMULA_WIDTH = 66.0, 200.0
"""Two short words fit between a node's edges; a concept of a paper's example stays on one line."""
_LONGEST_UNBROKEN = 150.0
"""About 25 letters, which few words exceed."""
_WIDTH_TO_HEIGHT = 3.5
_NARROWER = (0.7, 0.85)
"""Shares of the width to try, so that the last line is not left short."""
_SIGN_WIDTH = 7.0
_WIDTHS_KEPT = 8_192
"""Each piece of a label is measured several times."""
_EMS = {
    letter: em
    for em, letters in {
        0.25: "ijl'",
        0.29: " !,./:;I[\\]f|",
        0.35: "-`rt",
        0.40: "()",
        0.51: 'Jcksvxyz"*^{}“”',
        0.56: "#$0123456789?L_abdeghnopqu",
        0.68: "&ABEFKPSTVXYZ⁺⁻",
        0.78: "CDGHNOQRUw+<=>~",
        0.86: "Mm",
    }.items()
    for letter in letters
}
"""No less than in Helvetica and the fonts that share its widths."""
_WIDEST_EM, _SMALL_LETTER_EM = 1.02, 0.68
_WIDE = "\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef"
_SYLLABLE = re.compile(rf"[“（「]*(?:[{_WIDE}]|[^ {_WIDE}]+)[”）」，。、；：]* *| +")
"""A line may end after a space or a Chinese character, but not inside its punctuation."""
_JOINT = re.compile(r"(?<=[-_/=.,])(?=[^\W\d])|(?<=[a-z])(?=[A-Z])")


class Piece(NamedTuple):
    """A name, or as much of it as is on one line."""

    text: str
    sign: str = ""
    ends_name: bool = True
    comma: bool = False

    @property
    def width(self) -> float:
        is_signed = self.ends_name and self.sign
        marks = (_SIGN_WIDTH if is_signed else 0) + (text_width(",") if self.comma else 0)
        return text_width(self.text) + marks


Line = list[Piece]


@lru_cache(_WIDTHS_KEPT)
def text_width(text: str) -> float:
    return FONT_SIZE * sum(map(_em, text))


def line_width(line: Line) -> float:
    return sum(piece.width for piece in line) + text_width(" ") * (len(line) - 1)


def label_lines(words: list[Word]) -> list[Line]:
    """A compact block. A comma ends each name but the last, so a broken name reads as one."""
    if len(words) > _MOST_WORDS:
        words = [*words[: _MOST_WORDS - 1], Word(f"and {len(words) - _MOST_WORDS + 1:,} more")]
    names = [Piece(*word, comma=at < len(words) - 1) for at, word in enumerate(words)]
    least = _FORMULA_WIDTH if isinstance(words[0], Formula) else _LABEL_WIDTH
    room = max(least, (line_width(names) * LINE * _WIDTH_TO_HEIGHT) ** 0.5)
    lines = _filled(names, room)
    evener = (_filled(names, share * room) for share in _NARROWER if len(lines) > 1)
    return next((each for each in evener if len(each) <= len(lines)), lines)


def broken(text: str, room: float) -> list[str]:
    """The text in lines of this width. Only a very long word is cut."""
    lines, used = [""], 0.0
    for part in _unbroken(text, max(room, _LONGEST_UNBROKEN)):
        if lines[-1] and used + text_width(part.rstrip(" ")) > room:
            lines[-1], used = lines[-1].rstrip(" "), 0.0
            lines.append("")
        lines[-1] += part
        used += text_width(part)
    return lines


def _filled(names: list[Piece], room: float) -> list[Line]:
    """A name that is broken starts on a line of its own."""
    lines: list[Line] = []
    for name in names:
        if lines and line_width([*lines[-1], name]) <= room:
            lines[-1].append(name)
            continue
        *starts, end = broken(name.text, room)
        lines += [[Piece(start, name.sign, ends_name=False)] for start in starts]
        lines.append([name._replace(text=end)])
    return lines


def _unbroken(text: str, longest: float) -> Iterator[str]:
    for word in _SYLLABLE.findall(text):
        for part in [word] if text_width(word) <= longest else _JOINT.split(word):
            yield from [part] if text_width(part) <= longest else part


def _em(letter: str) -> float:
    if letter in _EMS:
        return _EMS[letter]
    if unicodedata.combining(letter):
        return 0
    if (plain := unicodedata.normalize("NFD", letter)[0]) in _EMS:
        return max(_EMS[plain], _EMS["I"])
    return _SMALL_LETTER_EM if letter.islower() and letter not in "æœжмфшщыюω" else _WIDEST_EM
