"""Damaged input may raise our own error and nothing else. FUZZ_ROUNDS=100000 runs it for minutes."""

import contextlib
import os
import random
import shutil

import pytest
from support import ROOT

import tca_asp as tca

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "250"))
PIECES = [
    *",;\t\"'\n\r{}[]()%?*@#:.-+\\ =<>&/|\0é会",
    "->",
    "not ",
    "99999999999",
    "1e999",
    "-1",
    "0",
    "1,5",
    "nan",
    "null",
    "\ufeff",
    "%*",
    ":-",
    "\\u d800".replace(" ", ""),
]


def mutants(original):
    for seed in range(ROUNDS):
        chance, data = random.Random(seed), bytearray(original)
        for _ in range(chance.choice((1, 1, 2, 5))):
            start = chance.randrange(len(data) + 1)
            elsewhere = chance.randrange(len(data) + 1)
            new = chance.choice(
                [
                    b"",
                    chance.choice(PIECES).encode(),
                    chance.choice(PIECES).encode(),
                    chance.randbytes(1),
                    data[elsewhere : elsewhere + 12],
                ]
            )
            data[start : start + chance.choice((0, 0, 1, 1, 3, 30, 9999))] = new
        yield bytes(data)


def survivors(original, use):
    count = 0
    for data in mutants(original):
        with contextlib.suppress(tca.TcaError):
            use(data)
            count += 1
    return count


@pytest.mark.parametrize(
    ("example", "format"),
    [
        *(("mixed", f) for f in ("csv", "cxt", "cex", "fimi", "pairs")),
        *(("flu", f) for f in ("csv", "arff", "json", "xlsx")),
        ("central", "arff"),
    ],
)
def test_readers(example, format, tmp_path):
    path = tmp_path / "input"
    tca.convert(f"example:{example}", path, format)

    def use(data):
        path.write_bytes(data)
        tca.render(tca.read_context(path, input_format=format), "json")
        tca.render(tca.read_table(path, input_format=format), "csv")

    assert survivors(path.read_bytes(), use) < ROUNDS


@pytest.mark.parametrize(
    "name", ["houses.isf", "flags.tab", "spaces.dat", "lers.txt", "pattern.arff", "excluded.names"]
)
def test_readers_of_formats_that_are_not_written(name, tmp_path):
    shutil.copy(ROOT / "tests/cases/excluded.data", tmp_path)

    def use(data):
        (tmp_path / name).write_bytes(data)
        tca.render(tca.read_table(tmp_path / name), "csv")

    assert 0 < survivors((ROOT / "tests/cases" / name).read_bytes(), use) < ROUNDS


def test_saved_rules(tmp_path):
    weather = tca.read_table("example:weather")

    def use(data):
        (tmp_path / "rules.json").write_bytes(data)
        tca.render(tca.predict(tca.load_rules(tmp_path / "rules.json"), weather))

    assert 0 < survivors((ROOT / "tests/saved/rules-v1.json").read_bytes(), use) < ROUNDS


@pytest.mark.parametrize(
    ("text", "use"),
    [
        ("\"outlook=sunny\", not windy -> -play=P, 'windy'", tca.check_implication),
        (
            '+outlook, -decision:"play",+decision:windy',
            lambda table, text: tca.find_trend(table, [text]),
        ),
        ("outlook=0.5, windy=1/3", lambda table, text: tca.find_reducts(table, cost=text)),
        (
            '%* a *% p(X/2-1;f(1..3)) :- X = #count{O : extent(O)}. :- not negative("windy"). % b',
            lambda table, text: tca.count_concepts(table, where=text, limit=1, timeout=5),
        ),
    ],
    ids=["implications", "steps", "costs", "programs"],
)
def test_typed_text(text, use):
    weather = tca.read_table("example:weather")
    assert (
        0
        < survivors(text.encode(), lambda data: use(weather, data.decode(errors="replace")))
        < ROUNDS
    )
