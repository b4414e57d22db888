"""The fewest factors beside GreConD's, and the concept reducts of zoo."""

import time
from functools import partial

from inputs import DATA
from measuring import goal_row, peak_memory, timed

import tca_asp as tca
from tca_asp.base.deadline import Deadline
from tca_asp.factors.cells import Clarified
from tca_asp.factors.greedy import grecond


def rows():
    for path in sorted(DATA.glob("roles/*")):
        goal = "proven in 5 s" if "large" in path.name else "proven in 2 s"
        yield factors(path, "classical", goal)
    mushroom, bob = (DATA / f"contexts/{name}.cxt" for name in ("mushroom", "bob-ross"))
    code = "tca.find_factors(tca.read_context(sys.argv[1]), 'classical')"
    memory = f", {peak_memory(code, mushroom)} MB"
    yield factors(mushroom, "classical", "96, proven, in 45 s and 1 GB", memory)
    yield from (factors(path, "oe", "60 s") for path in (mushroom, bob))
    zoo, query = tca.read_context(DATA / "tables/zoo.arff"), {"shortest": True, "limit": 1}
    job = partial(tca.find_reducts, zoo, preserve="incidence", kind="classical", **query)
    seconds, found = timed(job, 2)
    result = (
        f"{len(found[0].attributes)} of {len(found.columns)} concepts, bound {found.lower_bound}"
    )
    yield goal_row("A shortest concept reduct of zoo, and the roles", result, seconds, "2 s")


def factors(path, kind, goal, more=""):
    context = tca.read_context(path)
    greedy = grecond(Clarified(context.incidence(tca.Kind(kind))), Deadline())
    start = time.perf_counter()
    found = tca.find_factors(context, kind)
    seconds = time.perf_counter() - start
    result = f"{len(found)}, bound {found.lower_bound}; GreConD {len(greedy)}{more}"
    return goal_row(f"Factors of {path.name.partition('.')[0]}, {kind}", result, seconds, goal)
