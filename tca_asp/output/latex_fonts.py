"""The engine and fonts that a LaTeX document needs for the letters in it."""

import unicodedata
from typing import NamedTuple

_EAST_ASIAN = {
    "HANGUL": ("Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo", "UnDotum.ttf"),
    "HIRAGANA KATAKANA": ("Noto Sans CJK JP", "Yu Gothic", "Hiragino Sans", "ipaexg.ttf"),
    "CJK": ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "FandolHei-Regular.otf"),
}
"""Fonts of Linux, Windows, macOS and TeX Live, by the first word of a letter's Unicode name.
Chinese comes last, since Korean and Japanese use its characters too."""
_OTHER = ("Arial", "Liberation Sans", "DejaVu Sans", "DejaVuSans.ttf")


class FontSetup(NamedTuple):
    advice: str
    """To end an opening comment."""
    preamble: str


def font_setup(text: str) -> FontSetup:
    """What the sans-serif font needs to set the text. ASCII needs nothing."""
    if text.isascii():
        return FontSetup("", "")
    scripts = {unicodedata.name(mark, "?").split()[0] for mark in set(text) if mark.isalpha()}
    fonts = next((f for names, f in _EAST_ASIAN.items() if scripts & set(names.split())), _OTHER)
    choice = ""
    for font in reversed(fonts):
        choice = rf"\IfFontExistsTF{{{font}}}{{\setsansfont{{{font}}}[AutoFakeSlant]}}{{{choice}}}"
    wanted = f"xelatex, and a font that has its letters:\n% {', '.join(fonts)} or another."
    if scripts <= {"LATIN"}:
        advice = (
            f"\n% It needs \\usepackage[T1]{{fontenc}}. If pdflatex lacks a letter, use {wanted}"
        )
        eight_bit = r"\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}\usepackage[T1]{fontenc}"
    else:
        advice, eight_bit = f"\n% It needs {wanted}", r"\RequireTUTeX"
    unicode = rf"\usepackage{{fontspec}}{choice}"
    return FontSetup(advice, rf"\usepackage{{iftex}}\iftutex{unicode}\else{eight_bit}\fi")
