"""A scene with everything in its place, ready for any vector format."""

import textwrap
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca_asp.data.bits import Floats
from tca_asp.data.deadline import Deadline
from tca_asp.diagram.layout import RADIUS, Box, Layout
from tca_asp.diagram.scene import Formula, Scene, Word

FONT_SIZE, LINE, MARGIN = 12.0, 15.0, 14.0
_LABEL_WIDTH, _MOST_WORDS, _LEAST_WIDTH = 110.0, 60, 440.0
_FORMULA_LETTERS = 36
"""A line of this length holds a concept of a paper's example."""
_WIDTHS_KEPT = 8_192
"""Each line of a label is measured several times."""


class LabelLine(NamedTuple):
    words: list[Word]
    side: str
    """`attributes` above the node, `objects` below it."""
    y: float
    """The baseline."""
    width: float


class Figure:
    def __init__(self, scene: Scene, layout: Layout, deadline: Deadline) -> None:
        self.scene = scene
        wrapped = []
        for node in scene.nodes:
            deadline.check()
            wrapped.append((_wrapped(node.above), _wrapped(node.below)))
        boxes = [
            Box(
                max([2 * RADIUS + (48 if node.tag else 6), *map(_line_width, above + below)]),
                RADIUS + 4 + LINE * len(above),
                RADIUS + 4 + LINE * len(below),
            )
            for node, (above, below) in zip(scene.nodes, wrapped)
        ]
        points = layout.place(boxes, scene.lattice.edges)
        drawn = max((x + box.width / 2 for (x, _), box in zip(points, boxes)), default=0)
        self.width = max(drawn, _LEAST_WIDTH) + 2 * MARGIN
        self.points: Floats = (
            points + np.array([(self.width - drawn) / 2, MARGIN], np.float64)
        ).round(1)
        self.paths = layout.route(self.points, scene.lattice.edges)
        self.labels = [
            [
                *(
                    LabelLine(words, "attributes", y - RADIUS - 7 - LINE * at, _line_width(words))
                    for at, words in reversed(list(enumerate(reversed(above))))
                ),
                *(
                    LabelLine(words, "objects", y + RADIUS + 15 + LINE * at, _line_width(words))
                    for at, words in enumerate(below)
                ),
            ]
            for (_, y), (above, below) in zip(self.points.tolist(), wrapped)
        ]
        bottom = max((y + box.below for (_, y), box in zip(self.points, boxes)), default=0) + 26
        self.key_y = bottom
        """Where the key to the nodes' marks stands, if there is one."""
        bottom += 22 * scene.has_roles
        lines = [
            line
            for text in scene.legend
            for line in textwrap.wrap(text, int((self.width - 2 * MARGIN) / 5.4))
        ]
        self.legend = [(line, bottom + at * 13) for at, line in enumerate(lines)]
        self.height = bottom + 13 * len(lines)


@lru_cache(_WIDTHS_KEPT)
def text_width(text: str) -> float:
    """A generous estimate that holds for the usual sans-serif fonts."""

    def em(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW%@":
            return 1.0
        if letter in "iljtfr.,:;'|!()[]- ":
            return 0.42
        return 0.64 if letter.islower() or letter.isdigit() else 0.8

    return FONT_SIZE * sum(map(em, text))


def _line_width(words: list[Word]) -> float:
    return text_width(", ".join(map(str, words)))


def _wrapped(words: list[Word]) -> list[list[Word]]:
    if words and isinstance(words[0], Formula):
        pieces = textwrap.wrap(
            words[0].text, _FORMULA_LETTERS, break_long_words=False, break_on_hyphens=False
        )
        return [[Word(piece)] for piece in pieces]
    if len(words) > _MOST_WORDS:
        words = [*words[: _MOST_WORDS - 1], Word(f"and {len(words) - _MOST_WORDS + 1:,} more")]
    room = max(_LABEL_WIDTH, (_line_width(words) * LINE * 3) ** 0.5)
    lines: list[list[Word]] = []
    for word in words:
        if lines and _line_width([*lines[-1], word]) <= room:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines
