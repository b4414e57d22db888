"""The base of typed choices, such as the kinds of concept."""

from enum import StrEnum
from typing import Self

from tca_asp.data.errors import check_choice


class Choice(StrEnum):
    """Users may give a member's text, and see only that."""

    __repr__ = str.__repr__

    @classmethod
    def of(cls, value: str, parameter: str) -> Self:
        check_choice(value, parameter, list(cls))
        return cls(value)
