import json
import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import tca_asp as tca
from tca_asp.base.deadline import Deadline
from tca_asp.cli.app import run
from tca_asp.selection.splits import Coded, Coder, Split


def table_of(columns, labels, **options):
    return tca.DecisionTable({**columns, "class": labels}, id="none", **options)


def noise(random, size):
    return {
        "number": random.random(size),
        "coin": random.choice(["head", "tail"], size),
        "letter": random.choice(list("abcde"), size),
    }


def bits_by_definition(columns, chosen, labels):
    classes, seen = len(set(labels)), Counter()
    bits = len(chosen) * math.log2(len(columns))
    for row, label in enumerate(labels):
        block = tuple(columns[name][row] for name in chosen)
        bits -= math.log2((seen[block, label] + 1 / classes) / (seen[block] + 1))
        seen.update([(block, label), block])
    return bits if chosen else min(bits, len(labels) * math.log2(classes))


@pytest.mark.parametrize("seed", range(10))
def test_the_code_is_the_shortest_by_its_definition(seed):
    random = np.random.default_rng(seed)
    cells = random.integers(0, 3, (5, 200))
    labels = np.where(
        random.random(200) < 0.8, cells[: seed % 4].sum(axis=0) % 3, cells[4]
    ).tolist()
    columns = {name: np.array(["u", "v", "?"])[own].tolist() for name, own in zip("abcd", cells)}
    found = tca.select_columns(table_of(columns, labels))
    subsets = (chosen for size in range(5) for chosen in combinations(columns, size))
    least = min(bits_by_definition(columns, chosen, labels) for chosen in subsets)
    assert found.bits == pytest.approx(least)
    assert list(found.alone.values()) == sorted(found.alone.values(), reverse=True)
    baseline = bits_by_definition(columns, [], labels)
    assert found.alone == pytest.approx(
        {name: max(baseline - bits_by_definition(columns, [name], labels), 0) for name in columns}
    )
    for each in found:
        others = [name for name in found.columns if name != each.column]
        assert each.saves == pytest.approx(bits_by_definition(columns, others, labels) - least)


def test_additions_are_the_best_single_splits():
    random = np.random.default_rng(0)
    shapes = [(3, False), (90, False), (3, True), (11, True), (13, True)]
    columns = [Coded(random.integers(0, width, 99), width, ordered) for width, ordered in shapes]
    coder = Coder(columns, random.integers(0, 3, 99), Deadline())
    for splits in (frozenset(), frozenset([Split(0), Split(3, 4), Split(4, 7), Split(2, 1)])):
        lengths, cuts = coder.additions(splits)
        for at, column in enumerate(columns):
            more = (
                {Split(at, cut) for cut in range(1, column.width)}
                if column.ordered
                else {Split(at)}
            )
            if Split(at, cuts[at]) not in splits:
                assert lengths[at] == pytest.approx(
                    min(coder.length(splits | {s}) for s in more - splits)
                )


@pytest.mark.parametrize("seed", range(6))
def test_a_number_alone_has_the_best_of_all_sets_of_cuts(seed):
    random = np.random.default_rng(seed)
    codes = random.integers(0, 9, 300)
    labels = (random.random(300) < random.random(9)[codes]).astype(int)
    columns = [Coded(codes, 9, True), Coded(codes % 4, 4, True), Coded(codes.clip(0, 1), 3, True)]
    coder = Coder(columns, labels, Deadline())
    for at, length in enumerate(coder.alone()):
        cuts = [Split(at, cut) for cut in range(1, columns[at].width)]
        subsets = (some for size in range(1, 9) for some in combinations(cuts, size))
        assert length == pytest.approx(min(coder.length(frozenset(some)) for some in subsets))


def test_equal_risks_all_save_bits_though_few_are_selected():
    random = np.random.default_rng(0)
    risks = {f"risk{at}": random.random(1500) < 0.5 for at in range(10)}
    labels = sum(risks.values()) + random.normal(0, 1, 1500) > 5
    found = tca.select_columns(table_of(noise(random, 1500) | risks, labels))
    assert {name for name, bits in found.alone.items() if bits} == risks.keys() > set(found.columns)
    lines = tca.render(found).splitlines()
    assert [line.split()[0] for line in lines[1:11]] == list(found.alone)[:10]
    assert lines[11] == "nothing by itself: number, coin, letter"
    assert "do well together" in lines[13] and "matter" not in "".join(lines)


@pytest.mark.parametrize("seed", range(5))
def test_two_numbers_that_matter_only_together_are_found_and_cut_coarsely(seed):
    random = np.random.default_rng(seed)
    columns = {f"n{at}": random.random(600) for at in range(25)} | noise(random, 600)
    labels = (columns["n3"] > 0.5) ^ (columns["n17"] > 0.4) ^ (random.random(600) < 0.1)
    cuts = {each.column: each.cuts for each in tca.select_columns(table_of(columns, labels))}
    assert cuts.keys() == {"n3", "n17"}
    for name, truth in [("n3", 0.5), ("n17", 0.4)]:
        assert 1 <= len(cuts[name]) <= 2  # The truth may lie between two quantiles.
        assert all(abs(float(cut) - truth) < 0.05 for cut in cuts[name])


def test_a_weak_column_shows_on_all_rows_of_a_long_table():
    random = np.random.default_rng(0)
    columns = {name: random.integers(0, 2, 400_000) for name in "abc"}
    labels = random.random(400_000) < 0.2 + 0.5 * columns["a"] + 0.01 * columns["b"]
    assert tca.select_columns(table_of(columns, labels)).columns == ("a", "b")


def test_that_a_number_is_missing_may_be_what_matters():
    random = np.random.default_rng(0)
    labels = random.random(300) < 0.4
    columns = noise(random, 300) | {"test": np.where(labels, np.nan, random.random(300))}
    assert [(each.column, each.cuts) for each in tca.select_columns(table_of(columns, labels))] == [
        ("test", ())
    ]


def test_names_and_serial_numbers_do_not_matter_even_if_they_give_the_class():
    rows = np.arange(300)
    columns = {"serial": rows + 1000, "patient": [f"p{row // 3}" for row in rows]}
    cells = columns | noise(np.random.default_rng(0), 300) | {"class": rows // 30}
    found = tca.select_columns(tca.DecisionTable(cells))
    assert found.columns == ()
    assert "named by column serial; set aside patient" in found.notes[-1]
    assert tca.render(found).startswith("no column matters")
    cut = table_of(columns, rows // 150, cuts={"serial": [1149]})
    assert tca.select_columns(cut).columns == ("serial",)


def test_a_few_names_do_not_explain_classes_of_equal_size():
    assert not tca.select_columns(table_of({"name": list("abcdefghijkl")}, list("xyz") * 4))


@pytest.mark.parametrize(
    ("columns", "labels"),
    [({}, "xy"), ({"a": [1, 2]}, "xx"), ({"a": [None, None], "b": [0.5, 0.5]}, "xy")],
)
def test_nothing_matters_in_a_degenerate_table(columns, labels):
    found = tca.select_columns(table_of(columns, list(labels), decision="class"))
    assert found.complete
    assert found.columns == ()


def test_the_command_gives_names_and_owns_up_to_a_timeout(tmp_path, capsys):
    path = tmp_path / "rows.csv"
    path.write_text("a,b,class\n" + "u,p,x\nu,q,x\nv,p,y\nv,q,y\n" * 10)
    assert run(["select", str(path), "--format", "json"]) == 0
    document = json.loads(capsys.readouterr().out)
    assert document["columns"] == ["a"]
    assert document["alone"] == {"a": pytest.approx(document["savings"][0]["saves"]), "b": 0}
    assert run(["select", str(path), "--timeout", "0"]) == 3
    shown = capsys.readouterr().out
    assert "INCOMPLETE" in shown
    assert "matters" not in shown and "by itself" not in shown
