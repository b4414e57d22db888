"""Files that a release saved keep their meaning. Add to `tests/saved`, and never write one again."""

import gzip
import json

import numpy as np
from support import ROOT

import tca_asp as tca

SAVED = ROOT / "tests/saved"


def test_a_list_keeps_its_order_ranges_negations_and_counts():
    rules = tca.load_rules(SAVED / "rule-list-v2.json")
    assert rules.ordered and rules.class_sizes == {"none": 26, "good": 14, "high": 8}
    assert [(str(rule), rule.counts) for rule in rules] == [
        ("dose>50 -> effect=high", (0, 0, 8)),
        ("22<dose<=40, site!=neck -> effect=good", (0, 14, 0)),
        ("-> effect=none", (26, 0, 0)),
    ]
    rows = {
        "dose": [22, 22.1, 40, 40.1, 50, 50.1, 30, 30, None],
        "site": ["arm"] * 6 + ["neck", "knee", "arm"],
    }
    answers = tca.predict(rules, rows)
    assert [answer.number for answer in answers] == [3, 2, 2, 3, 3, 1, 3, 2, 3]
    assert answers[5].decision == "high"


def test_a_layout_keeps_its_nodes_and_its_moved_label():
    path = SAVED / "layout-v1.json"
    picture = tca.draw(tca.build_lattice(tca.read_context("example:mixed")), layout=path)
    saved = {
        node["concept"]: (node["x"], node["y"]) for node in json.loads(path.read_text())["nodes"]
    }
    moves = picture.positions - [saved[f"{{{each.intent}}}"] for each in picture.lattice]
    assert np.allclose(moves, moves[0], atol=0.1)
    assert 'data-dx="-90' in picture.text()


def test_a_layout_keeps_its_bends():
    lattice = tca.build_lattice(tca.read_context("example:mixed"))
    picture = tca.draw(lattice, layout=SAVED / "layout-v2.json")
    (x, y), svg = picture.positions[1], picture.text()
    assert f'points="{x:.1f},{y:.1f} {x:.1f},{y - 20:.1f} {x + 30:.1f},{y - 35:.1f} ' in svg


def test_an_exploration_resumes_with_its_answers():
    state = tca.load_exploration(SAVED / "exploration-v1.json")
    assert not state.complete and not state.classical
    assert {name: str(state.context.intent([name])) for name in state.context.objects} == {
        "one": "not even, not prime, not square",
        "two": "even, prime, not square",
        "nine": "square, not even, not prime",
        "three": "prime, not even, not square",
    }
    asked = []
    finished = tca.explore(state, asked.append)
    assert list(map(str, asked)) == ["prime -> not square"]
    assert finished.complete and str(finished.implications[0]) == "even -> prime, not square"


def test_a_table_keeps_its_cells_and_declared_types():
    table = tca.read_table(SAVED / "table-v2.json", cuts={"price": [10]})
    assert tca.render(table, "csv").splitlines() == [
        "object,size,price,day,sign,code,kind",
        "p,small,(-inf..$10],2024-01-31,u,1,a",
        "q,large,($10..inf),2024-02-01,*,2,b",
        "r,medium,?,2023-12-25,v,3,b",
        "s,small,(-inf..$10],2024-01-31,u,1,a",
    ]
    types = {column.name: column.schema.type.value for column in table.conditions}
    assert (types["price"], types["day"], types["code"]) == ("number", "date", "category")
    assert table.has_stars and table.classes == ("a", "b")


def test_values_of_a_version_1_table_that_differ_in_case_stay_apart():
    table = tca.read_table(ROOT / "tests/saved/cases-v1.json")
    assert tuple(table.conditions[0].values) == ("Red", "red", "blue")


def test_a_saved_table_keeps_orders_and_costs(file_of, tmp_path):
    text = (
        "**ATTRIBUTES\n+ a: [v, u]\n+ b: [1, 2]\n+ d: [p, q]\n**PREFERENCES\na: cost\n**EXAMPLES\n"
    )
    tca.convert(file_of(f"{text}u 1 p\nv 2 q\n", "t.isf"), tmp_path / "t.json")
    a, b, _ = tca.read_table(tmp_path / "t.json").schema.columns
    assert (a.values, a.lower_is_better, b.ordered, b.lower_is_better) == (
        ("v", "u"),
        True,
        False,
        False,
    )


def test_a_compressed_file_finds_its_names(file_of):
    file_of("p, q.\nsize: u, v.\n", "t.names")
    assert tca.read_table(file_of(gzip.compress(b"u,p\nv,q\n"), "t.data.gz")).attributes == (
        "size",
    )


def test_a_table_keeps_the_roles_of_its_version():
    old = tca.read_table(SAVED / "counter-v2.json")
    assert (old.attributes, old.class_count) == (("rownames", "size"), 11)
    assert tca.read_table(SAVED / "y-column-v2.json").decisions[0].name == "y"
    assert tca.read_table(SAVED / "counter-v3.json", decision="years").attributes == ("size",)


def test_a_rule_set_keeps_its_columns_directions():
    rules = tca.load_rules(SAVED / "rules-v3.json")
    assert [column.lower_is_better for column in rules.schema] == [False, True]


def test_rules_by_inclusion_stay_so():
    rules = tca.load_rules(SAVED / "inclusion-rules-v3.json")
    assert rules.inclusion and list(map(str, rules)) == ["c, not b -> not d"]
    assert not tca.load_rules(SAVED / "rules-v3.json").inclusion
