import os
from importlib.util import find_spec
from pathlib import Path

import pytest

os.environ["PYTHONPATH"] = str(Path(__file__).parent)  # Child processes test this tree too.

_NEEDING = {
    "sklearn": ["tca_asp/sklearn.py", "tests/test_sklearn.py"],
}
collect_ignore = [path for name, paths in _NEEDING.items() if not find_spec(name) for path in paths]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Wine cannot load extensions that are written in Rust."""
    report = yield
    if report.failed and "DLL load failed" in report.longreprtext + report.capstderr:
        report.outcome, report.longrepr = (
            "skipped",
            (str(item.path), 0, "an extension cannot be loaded"),
        )
    return report


@pytest.fixture(autouse=True)
def examples_write_to_an_empty_folder(request, tmp_path, monkeypatch):
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(tmp_path)
