"""Concept queries, beside the whole listing; and loops over tiny contexts."""

from functools import partial

import numpy as np
from inputs import DATA
from measuring import goal_row, timed

import tca_asp as tca

ON_MUSHROOM = [
    {"top": 10},
    {"top": 10, "by": "size"},
    {"top": 10, "by": "area"},
    {"top": 10, "by": "delta"},
    {"min_support": 500},
    {"max_support": 4},
    {"min_intent": 18},
    {"max_intent": 6},
    {"with_attributes": 3},
    {"without_attributes": 3},
    {"with_objects": 0},
    {"without_objects": 0},
]
"""A number in place of names is the position of one."""


def spelt(query):
    return ", ".join(f"{name}={value}" for name, value in query.items())


def named(context, query):
    sides = {"attributes": context.attributes, "objects": context.objects}
    return {
        name: [sides[side][value]] if (side := name.partition("_")[2]) in sides else value
        for name, value in query.items()
    }


def against_the_listing(name, context, kind, queries):
    whole, _ = timed(partial(tca.find_concepts, context, kind), 3)
    seconds = [
        timed(partial(tca.find_concepts, context, kind, **named(context, query)), 3)[0]
        for query in queries
    ]
    worst = int(np.argmax(seconds))
    result = f"{seconds[worst] / whole:.2f} × the listing; median {np.median(seconds) / whole:.2f}"
    job = f"The slowest of {len(queries)} queries, {name} (`{spelt(queries[worst])}`)"
    return goal_row(job, result, seconds[worst], "1.5 ×")


def row(job, goal, context, kind=None, **query):
    seconds, found = timed(partial(tca.find_concepts, context, kind, **query), 2)
    return goal_row(job, f"{len(found):,} from the {found.engine}", seconds, goal)


def rows():
    mushroom, bob = (tca.read_context(DATA / f"contexts/{n}.cxt") for n in ("mushroom", "bob-ross"))
    table, letter = (tca.read_table(DATA / f"tables/{n}.arff") for n in ("mushroom", "letter"))
    tall, wide = tca.random_context(100_000, 20, 0.3), tca.random_context(40, 1_000, 0.3)
    yield against_the_listing("mushroom", mushroom, "classical", ON_MUSHROOM)
    yield against_the_listing("random 100,000×20", tall, "classical", ON_MUSHROOM)
    yield against_the_listing("random 40×1,000", wide, "classical", ON_MUSHROOM)
    whole, central = (
        timed(partial(tca.find_concepts, table, k))[0] for k in ("classical", "central")
    )
    yield goal_row(
        "Central concepts, mushroom", f"{central / whole:.2f} × the listing", central, "1.5 ×"
    )
    yield row("Top 10 by area, letter", "", letter, "classical", top=10, by="area")
    yield row("bob-ross, OE: 6 positive and 45 objects", "", bob, min_positive=6, min_support=45)
    yield row("bob-ross, OE: the largest with 8 positive", "", bob, min_positive=8, top=1)
    yield row("mushroom, OE: the largest with 10 positive", "", mushroom, min_positive=10, top=1)
    where = {"where": ":- #count{O : extent(O)} < 2000.", "limit": 100}
    yield row("mushroom, `where`", "", mushroom, "classical", **where)
    for query in ({"min_support": 2_000}, {"with_attributes": 3}):
        job = f"The same with `{spelt(query)}`"
        yield row(job, "half of that", mushroom, "classical", **where, **named(mushroom, query))
    tiny = [tca.random_context(5, 5, seed=seed) for seed in range(1_000)]
    for function in (tca.find_concepts, tca.build_lattice):
        seconds, found = timed(
            lambda job=function: sum(len(job(each, engine="kernel")) for each in tiny)
        )
        yield goal_row(
            f"`{function.__name__}`, 1,000 contexts of 5×5, kernel", f"{found:,}", seconds, "1 Y"
        )
