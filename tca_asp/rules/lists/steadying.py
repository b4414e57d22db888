"""Makes a list from few and noisy rows depend less on the chance of those rows, in a way of our own.

Many lists have nearly the least code length there, and the very least has fitted some noise. So a
committee of quick lists, each learned on a part of the rows, labels the rows and blends of them. The
list that is kept has the least code length on those labels. The committee is then thrown away.
"""

import math

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, Floats, Ints
from tca_asp.rules.lists.list_search import ListBounds, ListSearch, Premises
from tca_asp.rules.rule_set import prior

_MOST_ROWS, _MOST_CELLS = 3_000, 10_000_000
"""With more rows a list is steady by itself. The cells are rows times conditions."""
_LEAST_ERRORS = 0.04
"""A list that errs on a smaller share of its own rows has found a law, which blends would blur."""
_MEMBERS, _SHARE_SEEN = 30, 0.7
_EFFORT = 0.4
_BLENDS, _SHARE_SWAPPED = 4, 0.3
"""Each row gives so many blends, in which some cells are those of another row of its class."""


def is_unsteady(premises: Premises, meets: Flags, labels: Ints, classes: int) -> bool:
    """`meets` says, for each condition, which rows meet it.

    A list that always concludes one class differs only in probabilities, which labels cannot hold.
    """
    counts = _counts(premises, meets, labels, classes)
    errors = 1 - counts.max(axis=1).sum() / len(labels)
    return bool(errors >= _LEAST_ERRORS and len(set(counts.argmax(axis=1))) > 1)


def is_small(rows: int, conditions: int) -> bool:
    return rows <= _MOST_ROWS and rows * conditions <= _MOST_CELLS


def steadied(
    meets: Flags,
    columns: Ints,
    prices: Floats,
    labels: Ints,
    classes: int,
    bounds: ListBounds,
    deadline: Deadline,
) -> Premises:
    """Condition `c` tests column `columns[c]`, and costs `prices[c]`. Empty if it comes to nothing."""
    chance = np.random.default_rng(0)
    blends = [_blended(meets, columns, labels, chance) for _ in range(_BLENDS)]
    asked = np.hstack([meets, *blends])
    votes = np.zeros((asked.shape[1], classes))
    for _ in range(_MEMBERS):
        seen = chance.permutation(len(labels))[: math.ceil(_SHARE_SEEN * len(labels))]
        member = ListSearch(labels[seen], classes, ListBounds(), deadline)
        member.run(member.packed(meets[:, seen]), prices, effort=0)
        counts = _counts(member.best, meets[:, seen], labels[seen], classes) + prior(classes)
        votes += (counts / counts.sum(axis=1, keepdims=True))[_deciding(member.best, asked)]
    # The blends are no new evidence, so conditions cost as many times more as there are rows.
    scaled = bounds._replace(least_support=bounds.least_support * (_BLENDS + 1))
    search = ListSearch(votes.argmax(axis=1), classes, scaled, deadline)
    search.run(search.packed(asked), prices * (_BLENDS + 1), _EFFORT)
    supports = _counts(search.best, meets, labels, classes)[:-1].max(axis=1)
    return search.best if (supports >= bounds.least_support).all() else []


def _blended(meets: Flags, columns: Ints, labels: Ints, chance: np.random.Generator) -> Flags:
    rows = np.arange(len(labels))
    partners = np.empty_like(rows)
    partners[labels.argsort(kind="stable")] = np.lexsort([chance.random(len(rows)), labels])
    is_swapped = chance.random((columns.max() + 1, len(rows))) < _SHARE_SWAPPED
    return np.where(is_swapped[columns], meets[:, partners], meets)


def _deciding(premises: Premises, meets: Flags) -> Ints:
    """For each row, the position of the first rule that matches."""
    return np.argmax([meets[premise].all(axis=0) for premise in [*premises, []]], axis=0)  # type: ignore[no-any-return]


def _counts(premises: Premises, meets: Flags, labels: Ints, classes: int) -> Floats:
    counts = np.zeros((len(premises) + 1, classes))
    np.add.at(counts, (_deciding(premises, meets), labels), 1)
    return counts
