"""All minimal certain rules, as hitting sets, and the fewest of them that cover."""

from collections.abc import Iterator

import numpy as np

from tca_asp.data.bits import Ints, Words, chunks, distinct, pack, sizes, unpack
from tca_asp.kernels.hitting_sets import HittingSets
from tca_asp.kernels.local_cover import greedy_cover, widened
from tca_asp.rules.space import RuleSpace
from tca_asp.solvers.set_cover import Cover, least_cover

# The budget of `fewest`. It counts work, never time, so that a run repeats exactly.
_LISTER_STEPS = 6_000_000_000
_MOST_CANDIDATES, _MOST_COVER_CELLS = 100_000, 100_000_000
_POOL_PASSES, _POOL_WORK = 12, 1_500_000_000
_WORK_FOR_A_WORD, _WORK_FOR_A_RULE = 8, 50_000
_BOUND_ROWS = 300


def minimal_premises(space: RuleSpace, label: int, lister: HittingSets) -> Iterator[Words]:
    """A premise is certain if every row of another class fails one of its conditions."""
    inside = space.table.labels == label
    clauses = distinct(pack(~space.may_have[~inside]))
    return lister.batches(clauses, distinct(space.rows[inside & space.coverable]), None)


def fewest_premises(space: RuleSpace, label: int, lister: HittingSets) -> tuple[Words, Cover]:
    """The premises of a class's cover, and what is proven about it among all rules."""
    rows = np.flatnonzero((space.table.labels == label) & space.coverable)
    share = 1 / len(space.table.classes)
    candidates = _all_within_budget(space, label, lister, len(rows), share)
    exhaustive = candidates is not None
    if candidates is None:
        candidates = _pool(space, label, rows, share)
    parts = chunks(len(candidates), space.size // 8)
    covered = [pack(unpack(space.covered(candidates[part]), space.size)[:, rows]) for part in parts]
    if not covered:
        return candidates, Cover([], 0, True)
    sets, lengths = np.concatenate(covered), sizes(candidates)
    if len(candidates) * len(rows) <= _MOST_COVER_CELLS:
        cover = least_cover(sets, lengths, space.deadline, prove=exhaustive, effort=share)
    else:
        cover = Cover(greedy_cover(sets, lengths), 1, False)
    if not (exhaustive and cover.optimal):
        bound = max(_apart(space, label, rows), cover.lower_bound if exhaustive else 0)
        cover = Cover(cover.chosen, bound, False)
    return candidates[widened(sets, lengths, cover.chosen)], cover


def _all_within_budget(
    space: RuleSpace, label: int, lister: HittingSets, rows: int, share: float
) -> Words | None:
    most = min(_MOST_CANDIDATES, _MOST_COVER_CELLS // max(rows, 1))
    last_step = lister.steps + _LISTER_STEPS * share
    found, count = [space.rows[:0]], 0
    for premises in minimal_premises(space, label, lister):
        found.append(premises)
        space.deadline.report(f"class {label + 1}: {count:,} minimal rules")
        if (count := count + len(premises)) > most or lister.steps > last_step:
            return None
    return np.concatenate(found)


def _pool(space: RuleSpace, label: int, rows: Ints, share: float) -> Words:
    """The rules of several greedy covers, each from the rows in another order."""
    shuffle = np.random.default_rng(0)
    premises = list(space.one_by_one(rows, label))
    work = len(premises) * (
        len(space.columns) * len(space.everyone) * _WORK_FOR_A_WORD + _WORK_FOR_A_RULE
    )
    for _ in range(min(_POOL_PASSES, int(_POOL_WORK * share // max(work, 1)))):
        premises += space.one_by_one(shuffle.permutation(rows), label)
    return space.packed(list(dict.fromkeys(premises)))


def _apart(space: RuleSpace, label: int, rows: Ints) -> int:
    """The size of a set of rows of which no two fit one certain rule: each needs its own."""
    left = rows[:: len(rows) // _BOUND_ROWS + 1]
    count = 0
    while len(left):
        shared = space.rows[left[0]] & space.rows[left]
        left = left[~space.are_certain(shared, np.full(len(left), label))]
        count += 1
    return count
