"""The package can be taken in at a glance. `make lint` checks the layers between its folders."""

import re
from collections import Counter

import networkx as nx
import pytest
from support import ROOT


def test_no_folder_has_over_24_modules():
    modules = (path for path in (ROOT / "tca_asp").rglob("*.py") if path.stem != "__init__")
    assert max(Counter(path.parent for path in modules).values()) <= 24


def test_no_import_runs_in_a_circle():
    graph = pytest.importorskip("grimp").build_graph("tca_asp", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert next(nx.simple_cycles(nx.DiGraph(imports)), None) is None


@pytest.mark.parametrize("page", ["architecture.md", "extending.md"])
def test_the_modules_that_the_manual_names_exist(page):
    paths = re.findall(r"`((?:\w+/)+\w+\.py)`", (ROOT / "docs" / page).read_text("utf-8"))
    assert paths and not [path for path in paths if not list(ROOT.glob(f"tca_asp/**/{path}"))]
