"""Columns of many different decimals."""

import random

import pytest

import tca_asp as tca
from tca_asp.schema import lazy_tuples


def decimals(delimiter=",", mark="."):
    rng = random.Random(0)
    rows = [
        [f"{at}.50", "NA" if at == 7 else f"{rng.random():.4f}", "yes" if at < 100 else "no"]
        for at in range(220)
    ]
    lines = map(delimiter.join, [["a", "b", "class"], *rows])
    return "\r\n".join(lines).replace(".", mark).encode()


@pytest.mark.parametrize("style", [(",", "."), (";", ",")])
def test_decimals_with_gaps_keep_their_spelling(style):
    table = tca.read_table(decimals(*style))
    assert list(table.sheet.rows())[8] == ("8", f"7{style[1]}50", "NA", "yes")
    assert table.conditions[0].schema.cuts == (100,)


def test_rules_on_many_numbers_are_saved_and_applied(monkeypatch, tmp_path):
    monkeypatch.setattr(lazy_tuples, "_MOST_MADE_AT_ONCE", 10)
    table = tca.read_table(decimals(), discretize="none")
    assert table.conditions[0].values[:2] == ("0.5", "1.5")
    rules = tca.find_rules(table, method="partition")
    tca.save(rules, tmp_path / "rules.json")
    loaded = tca.load_rules(tmp_path / "rules.json")
    assert [column.values for column in loaded.schema] == [column.values for column in rules.schema]
    assert [each.decision for each in tca.predict(loaded, table)] == ["yes"] * 100 + ["no"] * 120
