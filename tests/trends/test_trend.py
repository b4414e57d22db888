import random

import pytest
from support import numbers, table_pair

import tca_asp as tca
from tca_asp import reference


def test_every_step_matches_the_definition_and_its_prediction():
    for seed in range(80):
        chance, (table, truth) = random.Random(seed), table_pair(seed, stars=0)
        rows = [[*row, d] for row, d in zip(truth.rows, truth.decisions)]
        whole, names = (
            reference.Table(rows, len(truth.columns) + 1, truth.decisions),
            [*table.attributes, "d"],
        )
        sides, steps, states = [set(), {len(names) - 1}], [], []
        for _ in range(6):
            states.append([whole.blocks(frozenset(side)) for side in sides])
            changes = []
            for side in chance.sample((0, 1), chance.randint(1, 2)):
                column = chance.randrange(len(names))
                changes.append(
                    f"{'-' if column in sides[side] else '+'}{'decision:' * side}{names[column]}"
                )
                sides[side] ^= {column}
            steps.append(",".join(changes))
        before = None
        for step, (classes, decisions) in zip(
            tca.find_trend(table, steps, [], details=True), states
        ):
            rules = {(x, x & y) for x in classes for y in decisions if x & y}
            certain = [x for x, part in rules if x == part]
            lower = frozenset().union(*certain)
            assert (step.classes, step.certain, step.uncertain, step.lower) == (
                len(classes),
                len(certain),
                len(rules) - len(certain),
                len(lower),
            )
            assert numbers(step.details.boundary) == whole.objects - lower
            uppers = [frozenset().union(*(x for x in classes if x & y)) for y in decisions]
            assert sorted(map(sorted, map(numbers, step.details.upper.values()))) == sorted(
                map(sorted, uppers)
            )
            assert sorted(sizes.upper for sizes in step.approximations.values()) == sorted(
                map(len, uppers)
            )
            if before is not None:
                assert (step.gained, step.lost) == (len(rules - before), len(before - rules))
                never = {"never falls": "fell", "never rises": "rose"}.get(step.predicted)
                assert never not in (step.observed_lower, step.observed_certain)
            before = rules


def test_the_start_follows_from_the_steps():
    weather = tca.read_table("example:weather")
    assert tca.find_trend(weather, ["+windy"])[0].conditions == ()
    assert tca.find_trend(weather, ["-windy", "+outlook"])[0].conditions == (
        "temperature",
        "humidity",
        "windy",
    )


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("windy", "write \\+COLUMN"),
        ("+wind", "did you mean 'windy'"),
        ("+outlook", "already"),
        ("-decision:windy", "not a decision"),
    ],
)
def test_a_bad_step_is_named(step, cause):
    with pytest.raises(tca.TcaError, match=cause):
        tca.find_trend(tca.read_table("example:weather"), [step], "outlook")
