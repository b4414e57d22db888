"""Association rules between pairs of attributes, beside mlxtend."""

import sys
from functools import partial

import numpy as np
import pandas
from measuring import goal_row, timed
from mlxtend.frequent_patterns import apriori, association_rules

import tca_asp as tca

OBJECTS, ATTRIBUTES, TRAITS = 5_000, 150, 10
SUPPORT, CONFIDENCE = 0.05, 0.6


def rows():
    frame = correlated_frame()
    runs = [timed(partial(by_mlxtend, frame, low_memory), 3) for low_memory in (False, True)]
    theirs, wanted = min(runs, key=lambda run: run[0])
    for name, settings in [
        ("all positive", {"classical": True, "keep_pointless": True}),
        ("with negation, pruned", {}),
    ]:
        seconds, found = timed(partial(by_us, frame, **settings))
        if settings:
            check_same(found, wanted)
        job = f"Pair associations, {OBJECTS:,}×{ATTRIBUTES}, {name}"
        result = (
            f"{len(found):,} rules; {theirs / seconds:.1f} times faster than mlxtend's positive"
        )
        yield goal_row(job, result, seconds, "2 times" if settings else "")


def correlated_frame():
    """Each attribute follows one of a few hidden traits, with its own amount of noise."""
    rng = np.random.default_rng(0)
    traits = rng.random((OBJECTS, TRAITS)) < rng.uniform(0.1, 0.6, TRAITS)
    noise = rng.random((OBJECTS, ATTRIBUTES)) < rng.uniform(0.02, 0.3, ATTRIBUTES)
    cells = traits[:, rng.integers(TRAITS, size=ATTRIBUTES)] ^ noise
    return pandas.DataFrame(cells, columns=[f"a{at}" for at in range(ATTRIBUTES)])


def by_us(frame, **settings):
    """From the frame to named rules, as mlxtend goes."""
    context = tca.Context(frame.to_numpy(), attributes=list(frame))
    bounds = {"max_premise": 1, "min_support": SUPPORT, "min_confidence": CONFIDENCE}
    return list(tca.find_associations(context, **bounds, **settings))


def by_mlxtend(frame, low_memory):
    frequent = apriori(frame, SUPPORT, use_colnames=True, max_len=2, low_memory=low_memory)
    # It divides floats, which can put a rule of exactly this confidence just below.
    return association_rules(frequent, min_threshold=CONFIDENCE - 1e-9)


def check_same(found, wanted):
    ours = {(*rule.premise.positive, *rule.conclusion.positive): rule[2:] for rule in found}
    theirs = {
        (*rule.antecedents, *rule.consequents): (rule.support * OBJECTS, rule.confidence, rule.lift)
        for rule in wanted.itertuples()
    }
    if ours.keys() != theirs.keys() or not all(np.allclose(ours[k], theirs[k]) for k in ours):
        sys.exit(f"mlxtend's {len(theirs):,} rules are not our {len(ours):,}")
