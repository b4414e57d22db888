import numpy as np
import pytest

import tca_asp as tca


def says_so(result):
    return sum("tca select" in note for note in result.notes)


def table_of(size, *, noisy):
    random = np.random.default_rng(0)
    cells = random.integers(0, 4, (9, size))
    labels = random.integers(0, 2, size) if noisy else cells[0] > cells[1]
    return tca.DecisionTable({**dict(zip("abcdefghi", cells)), "class": labels})


def test_a_reduct_that_identifies_the_rows_says_so_once():
    table = table_of(200, noisy=True)
    assert says_so(tca.find_reducts(table)) == 1
    stream = tca.iter_reducts(table)
    assert len(list(stream)) > 1
    assert says_so(stream.summary()) == 1
    assert not says_so(tca.find_reducts(table, preserve="blocks"))


@pytest.mark.parametrize(("size", "noisy"), [(200, False), (40, True)])
def test_a_reduct_that_generalises_or_a_small_table_does_not(size, noisy):
    assert not says_so(tca.find_reducts(table_of(size, noisy=noisy)))
