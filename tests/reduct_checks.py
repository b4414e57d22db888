"""Every query for reducts, held against the reducts that the reference gives."""

import random

from support import numbers

import tca_asp as tca
from tca_asp import reference


def sets(reducts):
    return sorted(sorted(numbers(reduct.attributes)) for reduct in reducts)


def assert_everything_works(data, wanted, width, seed, engine="auto", **definition):
    """The listing, the roles, each sort of query, the check and the clauses."""
    chance, listed = random.Random(seed), sorted(map(sorted, wanted))
    core, used = frozenset.intersection(*wanted), frozenset.union(*wanted)
    query = definition | {"engine": engine}
    for limit in (None, 1):
        found = tca.find_reducts(data, limit=limit, **query)
        assert limit or sets(found) == listed, seed
        shown = map(numbers, (found.core, found.relative, found.unnecessary))
        assert tuple(shown) == (core, used - core, frozenset(range(width)) - used), seed
    assert tca.count_reducts(data, **query) == len(wanted)
    least = min(map(len, wanted))
    assert sets(tca.find_reducts(data, shortest=True, **query)) == [
        each for each in listed if len(each) == least
    ]
    if width > 1:
        found = tca.iter_reducts(data, require="m0", forbid="m1", **query)
        assert sets(found) == [each for each in listed if 0 in each and 1 not in each]
    costs = {f"m{at}": chance.randint(0, 3) for at in range(width)}
    totals = sorted(sum(costs[f"m{at}"] for at in each) for each in wanted)
    assert [each.cost or 0 for each in tca.iter_reducts(data, cost=costs, **definition)] == totals
    for columns in (min(wanted, key=sorted), {c for c in range(width) if chance.random() < 0.6}):
        verdict = tca.check_reduct(data, [f"m{at}" for at in columns], **definition)
        assert bool(verdict) == (columns in wanted)


def assert_the_clauses_give(data, wanted, width, **definition):
    result = tca.discernibility(data, **definition)
    entries = {numbers(entry) for row in result.matrix for entry in row if entry}
    assert reference.minimal(entries) == set(map(numbers, result.function))
    hitting = (b for b in reference.subsets(range(width)) if all(b & each for each in entries))
    assert reference.minimal(hitting) == wanted
    assert sets(tca.find_reducts(data, engine="kernel", **definition)) == sorted(
        map(sorted, wanted)
    )
