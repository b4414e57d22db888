import time
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest

import tca_asp as tca
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit
from tca_asp.base.processes import call_within
from tca_asp.diagram import graphs

SVG = "{http://www.w3.org/2000/svg}"
NAMES = list("abcdefg")
CUBE = tca.build_lattice(tca.Context(~np.eye(7, dtype=bool), NAMES, NAMES), "classical")


def test_a_timeout_that_is_not_reached_changes_nothing(monkeypatch):
    monkeypatch.setattr(graphs, "_FEW_EDGES", 0)
    free, timed = tca.draw(CUBE), tca.draw(CUBE, timeout=1000)
    assert all(free.text(name) == timed.text(name) for name in ("svg", "graphml"))
    assert timed.lattice.complete and not timed.notes


def test_without_time_the_layout_is_rough_but_true(monkeypatch):
    monkeypatch.setattr("tca_asp.base.deadline.GRACE_SECONDS", 1000)
    cube = tca.build_lattice(tca.Context(~np.eye(6, dtype=bool)), "classical")
    picture = tca.draw(cube, timeout=0)
    root = ElementTree.fromstring(picture.text())
    points = np.array([[float(c.get("cx")), float(c.get("cy"))] for c in root.iter(f"{SVG}circle")])
    assert len(np.unique(points, axis=0)) == len(cube) == 64
    assert (points[cube.edges[:, 0], 1] > points[cube.edges[:, 1], 1]).all()
    assert len(list(root.iter(f"{SVG}polyline"))) == len(cube.edges)
    assert picture.lattice.complete and "layout is rough" in picture.notes[0]


@pytest.mark.parametrize("late", ["labelling", "writing"])
@pytest.mark.parametrize("format", ["svg", "html", "tikz", "dot", "graphml"])
def test_at_worst_the_largest_concepts_are_drawn_and_marked(format, late, monkeypatch):
    monkeypatch.setattr("tca_asp.base.deadline.GRACE_SECONDS", 0 if late == "labelling" else 1000)
    picture = tca.draw(CUBE, highlight="a -> b", timeout=0)
    monkeypatch.setattr("tca_asp.base.deadline.GRACE_SECONDS", 0)
    text = picture.text(format)
    assert "INCOMPLETE" in text and "highlight is left out" in text
    part = picture.lattice
    assert part.stopped == "timeout" and list(part) == CUBE[:30]
    assert part.edges.tolist() == [edge for edge in CUBE.edges.tolist() if max(edge) < 30]


@pytest.mark.parametrize(("format", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
@pytest.mark.parametrize("timeout", [0, 1000])
def test_images_are_written_with_or_without_time(format, start, timeout, tmp_path, monkeypatch):
    pytest.importorskip("vl_convert")
    monkeypatch.setattr("tca_asp.base.deadline.GRACE_SECONDS", 0)
    picture = tca.draw(tca.build_lattice(CUBE.context, "classical", top=31), timeout=timeout)
    picture.save(path := tmp_path / f"cube.{format}")
    assert path.read_bytes().startswith(start) and picture.lattice.complete == bool(timeout)


def test_a_child_process_is_ended_at_the_deadline_and_its_failure_told():
    with pytest.raises(TimeLimit):
        call_within(Deadline(0.05), partial(time.sleep, 1000), "drawing")
    with pytest.raises(TcaError, match=r"drawing failed: .*invalid literal"):
        call_within(Deadline(1000), partial(int, "x"), "drawing")
