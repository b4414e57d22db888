"""Text and tables for LaTeX, using no package."""

from collections.abc import Iterable, Iterator, Sequence

from tca_asp.output.text import printable

_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": "{`}",
        "'": "{'}",
        "-": "{-}",
        # After a line break, these two would be read as its options.
        "[": "{[}",
        "*": "{*}",
    }
)


def escaped(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def tabular(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    def text(cell: object) -> str:
        if cell is None:
            return ""
        return escaped(f"{cell:.3g}" if isinstance(cell, float) else str(cell))

    def line(cells: Sequence[object]) -> str:
        return " & ".join(map(text, cells)) + r" \\"

    yield from (rf"\begin{{tabular}}{{{'l' * len(header)}}}", r"\hline", line(header), r"\hline")
    yield from map(line, rows)
    yield from (r"\hline", r"\end{tabular}")
