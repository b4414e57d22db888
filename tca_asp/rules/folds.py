"""Splits of the rows into those to learn from and those to test on, and what a test shows."""

import math

import numpy as np

from tca_asp.bits.sets import Floats, Ints

_CLEAR_LEAD = 2
"""In standard deviations of the sign test."""


def stratified_folds(labels: Ints, count: int, seed: int) -> Ints:
    """Each row's fold: every class is shuffled and dealt out in turn."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    parts = np.empty(len(labels), int)
    parts[shuffled[labels[shuffled].argsort(kind="stable")]] = np.arange(len(labels)) % count
    return parts


def is_clear_lead(wins: int, losses: int) -> bool:
    """Whether one of two is clearly better, given how many rows each alone gets right."""
    return bool(wins - losses > _CLEAR_LEAD * math.sqrt(wins + losses))


def is_clear_gain(gains: Floats) -> bool:
    """The same test for leads of any size, one for each row. It takes their signs for chance."""
    return bool(gains.sum() > _CLEAR_LEAD * np.linalg.norm(gains))
