"""Lets data and results show themselves without importing the layers above them."""

from typing import Any

import tca_asp


class Displayed:
    """Conversions that every context, table and result has. The package's root supplies them."""

    def to_frame(self) -> Any:
        """The rows as a pandas data frame (needs the `frames` extra)."""
        return tca_asp.to_frame(self)

    def to_latex(self) -> str:
        """The rows as a LaTeX `tabular`."""
        return tca_asp.render(self, "latex")

    def _repr_html_(self) -> str:
        return tca_asp.preview(self)
