from collections import Counter
from itertools import count, permutations, product

import pytest

import tca_asp as tca


def test_the_numbers_of_small_contexts():
    """The binary matrices up to row and column permutations, sequence A028657 of the OEIS."""
    shapes = [context.shape for context in tca.small_contexts(5, 5)]
    counts = Counter(shapes)
    assert [counts[side, side] for side in (2, 3, 4, 5)] == [7, 36, 317, 5_624]
    assert counts[5, 3] == counts[3, 5] == 190
    assert [rows * columns for rows, columns in shapes] == sorted(r * c for r, c in shapes)


def least_form(conditions, decisions, normal=tuple):
    """The same for all reorderings. Both arguments are lists of columns."""
    return min(
        tuple(
            tuple(sorted(normal([column[row] for row in order]) for column in side))
            for side in (conditions, decisions)
        )
        for order in permutations(range(len(conditions[0])))
    )


def test_contexts_with_unknown_cells_and_a_decision_come_once_each():
    columns = list(product((0, 1, 2), repeat=3))
    wanted = {least_form(each[:2], each[2:]) for each in product(columns, repeat=3)}
    found = [
        least_form(cells[:2], cells[2:])
        for context in tca.small_contexts(3, 2, unknown=True, decisions=1)
        if context.shape == (3, 3) and (cells := (context.has + 2 * context.unknown).T.tolist())
    ]
    assert sorted(found) == sorted(wanted)


def test_tables_come_once_each():
    def renamed(column):
        values = list(dict.fromkeys(code for code in column if code >= 0))
        return tuple(values.index(code) if code >= 0 else code for code in column)

    columns, labels = list(product((0, 1, -1), repeat=3)), list(product((0, 1), repeat=3))
    wanted = {least_form([a, b], [d], renamed) for a, b, d in product(columns, columns, labels)}
    found = [
        least_form([c.codes.tolist() for c in table.conditions], [table.labels.tolist()], renamed)
        for table in tca.small_tables(3, 2, dont_care=True)
        if (len(table), len(table.attributes)) == (3, 2)
    ]
    assert sorted(found) == sorted(wanted)


def test_random_cases_follow_their_seed():
    assert tca.random_context(9, 9, seed=3) == tca.random_context(9, 9, seed=3)
    assert tca.random_context(9, 9, seed=3) != tca.random_context(9, 9, seed=4)
    context = tca.random_context(200, 50, 0.25, unknown=0.2)
    assert abs(context.unknown.mean() - 0.2) < 0.02 and abs(context.has.mean() - 0.2) < 0.02
    tables = [
        tca.render(tca.random_table(20, 4, dont_care=0.2, lost=0.2, seed=s)) for s in (1, 1, 2)
    ]
    assert tables[0] == tables[1] != tables[2] and "*" in tables[0] and "?" in tables[0]


def test_a_true_claim_is_said_to_be_covered():
    def at_least_as_many(context):
        return tca.count_concepts(context, "oe") >= tca.count_concepts(context, "classical")

    trial = tca.find_counterexample(at_least_as_many, tca.small_contexts(3, 3))
    assert (trial.counterexample, trial.tried, trial.complete) == (None, 85, True)
    assert "all contexts of up to 3 objects and 3 attributes" in tca.render(trial)


def test_the_counterexample_is_a_smallest():
    trial = tca.find_counterexample(
        lambda context: tca.count_concepts(context, "classical") < 8, tca.small_contexts(4, 4)
    )
    assert trial.counterexample.shape == (3, 3) and trial.counterexample.has.sum() == 6


def test_a_random_counterexample_can_be_shrunk():
    cases = (tca.random_context(8, 6, seed=seed) for seed in count())
    trial = tca.find_counterexample(
        lambda c: tca.count_concepts(c, "classical") < 4, cases, shrink=True
    )
    assert len(trial.counterexample) <= 3


def test_a_trial_that_runs_out_of_time_says_how_far_it_came():
    trial = tca.find_counterexample(lambda number: True, count(), timeout=0.05)
    assert trial.stopped == "timeout" and f"the first {trial.tried:,} of" in trial.covered
    assert "INCOMPLETE" in tca.render(trial)


def test_mistakes_are_named():
    with pytest.raises(tca.TcaError, match="returned None"):
        tca.find_counterexample(lambda context: None, tca.small_contexts(1, 1))
    with pytest.raises(tca.TooLarge, match="limited to 7"):
        tca.small_tables(12, 2)
