import json
from xml.etree import ElementTree

import numpy as np
import pytest
from support import context_pair

import tca_asp as tca
from tca_asp.diagram.saved_layout import concept_keys

SVG = "{http://www.w3.org/2000/svg}"
MIXED = tca.build_lattice(tca.read_context("example:mixed"))


def layout_of(picture):
    """What the page saves, read off the SVG."""
    nodes = []
    groups = ElementTree.fromstring(picture.text()).findall(f"{SVG}g[@class='node']")
    for key, group, (x, y) in zip(concept_keys(picture.lattice), groups, picture.positions):
        dot = group.find(f"{SVG}circle")
        assert (float(dot.get("cx")), float(dot.get("cy"))) == (x, y)
        labels = {
            text.get("class"): [float(text.get("data-dx")), float(text.get("data-dy"))]
            for text in group.iter(f"{SVG}text")
        }
        nodes.append({"concept": key, "x": x, "y": y, "labels": labels})
    return {"format": "tca-layout", "version": 1, "nodes": nodes}


@pytest.fixture
def saved(tmp_path):
    def save(document):
        (path := tmp_path / "layout.json").write_text(json.dumps(document))
        return path

    return save


@pytest.mark.parametrize("kind", ["oe", "ae", "classical", "merged"])
def test_a_saved_layout_gives_the_picture_again(kind, saved):
    lattice = tca.build_lattice(context_pair(3, awkward=True, most=4)[0], kind)
    picture = tca.draw(lattice, captions=True, layout="additive")
    document = layout_of(picture)
    document["nodes"].reverse()
    assert tca.draw(lattice, captions=True, layout=saved(document)).text() == picture.text()


def test_moves_are_kept_and_a_far_label_gets_a_leader(saved):
    document = layout_of(before := tca.draw(MIXED))
    document["nodes"][0]["x"] -= 500
    document["nodes"][1]["labels"]["attributes"] = [-90, 0]
    del document["nodes"][2]["labels"]
    after = tca.draw(MIXED, layout=saved(document))
    moves = after.positions - before.positions
    assert np.allclose(moves - moves[1], [(-500, 0)] + [(0, 0)] * 10)
    labels = [node["labels"] for node in layout_of(after)["nodes"]]
    assert labels[1] == {"attributes": [-90, 0]} and "attributes" in labels[2]
    assert 'class="leader"' in after.text() and "(n1) -- (n1-attributes)" in after.text("tikz")


def test_a_layout_fits_a_part_and_another_order_of_columns(saved):
    path, context = saved(layout_of(tca.draw(MIXED))), MIXED.context
    assert len(tca.draw(tca.build_lattice(context, top=4), layout=path).positions) == 4
    table = context.incidence(tca.Kind.CLASSICAL)[::-1, ::-1]
    turned = tca.build_lattice(tca.Context(table, attributes=context.attributes[::-1]))
    points = [sorted(tca.draw(each, layout=path).positions[:, 1]) for each in (MIXED, turned)]
    assert points[0] == points[1]


def test_long_keys_stay_short_and_apart():
    names = [f"{'long ' * 60}{at}" for at in range(3)]
    keys = concept_keys(tca.build_lattice(tca.Context(np.eye(3, dtype=bool), attributes=names)))
    assert len(set(keys)) == len(keys) and max(map(len, keys)) <= 200


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda nodes: nodes.pop(), "lacks the concept"),
        (lambda nodes: nodes.append({"concept": "{z}", "x": 0, "y": 0}), "is no concept here"),
        (lambda nodes: nodes.append(nodes[0]), "is there twice"),
        (lambda nodes: nodes.append(7), "entry 12"),
        (lambda nodes: nodes[1].update(y=nodes[0]["y"]), "'{not a}' must be below '{}'"),
        (lambda nodes: nodes[1].update(x=nodes[2]["x"], y=nodes[2]["y"]), "at the same point"),
        (lambda nodes: nodes[1].update(x="3"), "must be two numbers"),
        (lambda nodes: nodes[1].update(x=float("nan")), "must be two numbers"),
        (lambda nodes: nodes[1].update(x=10**400), "must be two numbers"),
        (lambda nodes: nodes[1].update(labels=[]), '"labels" must be'),
        (lambda nodes: nodes[1].update(labels={"objects": [1]}), '"objects" must be'),
        (lambda nodes: nodes[1].update(labels={"object": [1, 1]}), "no label 'object'"),
        (lambda nodes: nodes[1].update(bends=[[1, 1]]), '"bends" must be'),
        (lambda nodes: nodes[1].update(bends={"{}": [1, 1]}), "a bend must be two numbers"),
        (lambda nodes: nodes[1].update(bends={"{}": [[0, 9000]]}), "to '{}' must rise"),
    ],
)
def test_a_damaged_layout_gets_one_line(damage, message, saved):
    document = layout_of(tca.draw(MIXED, layout="additive"))
    damage(document["nodes"])
    with pytest.raises(tca.TcaError, match=r"layout\.json: [^\n]*$") as caught:
        tca.draw(MIXED, layout=saved(document))
    assert message in str(caught.value)


def test_no_output_replaces_the_layout(saved, tca_command):
    path = saved(layout_of(tca.draw(MIXED)))
    before = path.read_text()
    with pytest.raises(tca.TcaError, match="replace an input"):
        tca.draw(MIXED, layout=path).save(path, "svg")
    run = tca_command(
        "lattice", "example:mixed", "--layout", str(path), "--format", "svg", "-o", str(path)
    )
    assert "replace an input" in run.err and path.read_text() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--layout", "aditive", "--format", "svg"], "additive"),
        (["--layout", "absent.json", "--format", "svg"], "absent.json: cannot be read"),
        (["--layout", "layered", "--format", "dot"], "leave out --layout"),
        (["--no-legend"], "--no-legend plays no part"),
    ],
)
def test_options_that_cannot_apply_are_refused(options, message, tca_command):
    run = tca_command("lattice", "example:mixed", *options)
    assert message in run.err and not run.out
