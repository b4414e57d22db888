"""Three-way concept analysis and rough-set reducts, on clingo and python-sat.

The public names are listed in `__init__.pyi`, and each is imported on first use.
"""

import lazy_loader

from tca_asp.base import display

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.2.0"

display.Displayed.presenter = display.Presenter(
    to_text=lambda result: __getattr__("render")(result),
    to_frame=lambda result: __getattr__("to_frame")(result),
    to_latex=lambda result, notation: __getattr__("render")(result, "latex", notation=notation),
    to_html=lambda result: __getattr__("preview")(result),
)
