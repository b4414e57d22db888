import sys

import pytest
from numba.core import caching

from tca_asp.base.deadline import Deadline
from tca_asp.kernels import compiler


@pytest.mark.parametrize("missing", ["class", "attribute"])
def test_a_kernel_runs_where_numba_lacks_the_private_parts(missing, monkeypatch, caplog):
    def doubled(number):
        return 2 * number

    monkeypatch.setattr(compiler, "_dispatchers", {})
    if missing == "class":
        monkeypatch.setitem(sys.modules, "tca_asp.kernels.cache", None)  # Its import fails.
    else:
        monkeypatch.setattr(caching.Cache, "__init__", lambda *_: None)
    assert compiler.compiled(doubled, (21,), Deadline())(21) == 42
    assert "cannot be kept" in caplog.text
