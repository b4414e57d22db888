from itertools import combinations

import numpy as np
import pytest

import tca_asp as tca
from tca_asp.schema import separating_cuts


@pytest.mark.parametrize("at_a_time", [12, 10_000])
def test_cuts_keep_apart_the_classes_that_numbers_do(at_a_time, monkeypatch):
    monkeypatch.setattr(separating_cuts, "_CELLS_AT_A_TIME", at_a_time)
    for seed in range(8):
        rng = np.random.default_rng(seed)
        numbers, classes = rng.integers(6, size=(70, 3)) + 0.5, rng.choice(["p", "q", "r"], 70)
        table = tca.DecisionTable({**dict(zip("abc", numbers.T)), "class": classes})
        codes = np.array([column.codes for column in table.conditions]).T
        for one, other in combinations(range(70), 2):
            if classes[one] != classes[other] and (numbers[one] != numbers[other]).any():
                assert (codes[one] != codes[other]).any(), seed
