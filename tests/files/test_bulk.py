"""A large delimited file is read at once, and must give what reading it row by row gives."""

import random

import pytest

import tca_asp as tca
from tca_asp.files import delimited
from tca_asp.schema import lazy_tuples

NUMBERS = [
    lambda rng: f"{rng.gauss(0, 1):.6f}",
    lambda rng: f"{rng.gauss(0, 50):.3f}",
    lambda rng: repr(rng.gauss(0, 1) * 10 ** rng.randint(-9, 3)),
    lambda rng: f"{rng.random():.18e}",
    lambda rng: str(rng.randrange(-500, 5000)),
    lambda rng: str(rng.randrange(10, 100)),
    lambda rng: f"{rng.uniform(1, 999):.3f}",
    lambda rng: rng.choice(["0", "1", "1.0"]),
]
STRAYS = [
    *("", "?", "NA", "nan", "NAN", "-nan", "inf", "*", ".", "-", "-999", "-999.0", "oops", "#REF!"),
    *(
        "007",
        "-01.5",
        "+1.5",
        "1.",
        ".5",
        "1e5",
        "1e-0005",
        "1e999",
        "1234567890123456",
        "0",
        "1,5",
    ),
    *(
        "1234567890123456e-9",
        "$5",
        " 1.5",
        "1.5 ",
        "１.５",
        "'=1",
        '"a""b"',
        '"a\nb"',
        'a"b',
        ' "a"',
    ),
    *('"open', '"a"b', '""', "é", "0x10", "1_0"),
]
OPTIONS = [
    *[{}] * 6,
    *({"discretize": "none"}, {"categories": "b"}, {"id": "a"}, {"cuts": {"b": [20]}}),
    *({"decimal": "comma"}, {"decimal": "point"}, {"na": ["-999", "oops"]}, {"header": False}),
]


def saved(rng):
    """A table of numbers, saved in some way and perhaps with some fault."""
    delimiter = rng.choice(",,;\t|")
    mark = rng.choice(".,") if delimiter != "," else "."
    header, styles = ["a", "b", "c", "class"], rng.choices(NUMBERS, k=3)
    rows = [
        [*(style(rng).replace(".", mark) for style in styles), rng.choice(["yes", "no", "No"])]
        for _ in range(230)
    ]
    if rng.random() < 0.2:
        rows = [[f'"{cell}"' for cell in row] for row in rows]
    for _ in range(rng.choice([0, 1, 1, 2])):
        rows[rng.choice([3, 100, 220, -1])][rng.randrange(4)] = rng.choice(STRAYS)
    if rng.random() < 0.3:
        odd = [
            header,
            [],
            [""] * 4,
            [" "],
            ["Total", "1", "2", "3"],
            ["Note: x", "", "", ""],
            ["1"] * 5,
        ]
        rows.insert(rng.choice([0, 210, 230]), rng.choice([*odd, ["---"] * 4]))
    above = rng.choice([[header], [header], [["A title"], [], header], []])
    delimiter += rng.choice(["", "", "", " "])
    end = rng.choice(["\n", "\r\n", "\r"])
    text = end.join(map(delimiter.join, above + rows)) + rng.choice([end, ""])
    return text.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))


def outcome(data, options):
    try:
        table = tca.read_table(data, **options)
    except tca.TcaError as error:
        return str(error)
    codes = [column.codes.tolist() for column in (*table.conditions, *table.decisions)]
    return table.schema, table.objects, table.note, codes, list(map(list, table.sheet.rows()))


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(delimited, "BULK_BYTES", 0)


def test_both_routes_give_the_same_table_or_the_same_refusal(monkeypatch):
    for seed in range(100):
        rng = random.Random(seed)
        data, options = saved(rng), rng.choice(OPTIONS)
        monkeypatch.setattr(delimited, "BULK_BYTES", len(data) + 1)
        wanted = outcome(data, options)
        monkeypatch.setattr(delimited, "BULK_BYTES", 0)
        assert outcome(data, options) == wanted, seed


def decimals(delimiter=",", mark="."):
    rng = random.Random(0)
    rows = [
        [f"{at}.50", "NA" if at == 7 else f"{rng.random():.4f}", "yes" if at < 100 else "no"]
        for at in range(220)
    ]
    lines = map(delimiter.join, [["a", "b", "class"], *rows])
    return "\r\n".join(lines).replace(".", mark).encode()


@pytest.mark.parametrize("style", [(",", "."), (";", ",")])
def test_decimals_with_gaps_are_parsed_and_keep_their_spelling(at_once, style):
    table = tca.read_table(decimals(*style))
    assert [column.parsed is not None for column in table.sheet.columns] == [True, True, False]
    assert list(table.sheet.rows())[8] == ("8", f"7{style[1]}50", "NA", "yes")
    assert table.conditions[0].schema.cuts == (100,)


def test_rules_on_many_numbers_are_saved_and_applied(at_once, monkeypatch, tmp_path):
    monkeypatch.setattr(lazy_tuples, "_MOST_MADE_AT_ONCE", 10)
    table = tca.read_table(decimals(), discretize="none")
    assert table.conditions[0].values[:2] == ("0.5", "1.5")
    rules = tca.find_rules(table, method="partition")
    tca.save(rules, tmp_path / "rules.json")
    loaded = tca.load_rules(tmp_path / "rules.json")
    assert [column.values for column in loaded.schema] == [column.values for column in rules.schema]
    assert [each.decision for each in tca.predict(loaded, table)] == ["yes"] * 100 + ["no"] * 120
