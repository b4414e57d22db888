"""The conversions that every context, table and result offers as methods."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple


class Presenter(NamedTuple):
    """How to show things. That is the work of higher layers, so the package's root supplies it."""

    to_text: Callable[[object], str]
    to_frame: Callable[[object], Any]
    to_latex: Callable[[object, str], str]
    to_html: Callable[[object], str]


class Displayed:
    presenter: ClassVar[Presenter]

    def to_frame(self) -> Any:
        """The rows as a pandas data frame (needs the `frames` extra)."""
        return self.presenter.to_frame(self)

    def to_latex(self, *, notation: str = "plain") -> str:
        """The rows as a LaTeX `tabular`, in the notation `plain`, `paper` or `short`."""
        return self.presenter.to_latex(self, notation)

    def _repr_html_(self) -> str:
        return self.presenter.to_html(self)
