"""The approximations of the decision classes: by blocks, by granules, or under a relation."""

from fractions import Fraction
from typing import Any, overload

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import checks_flags, refuse_idle
from tca_asp.base.fractions import Number
from tca_asp.bits.sets import unpack
from tca_asp.data.context import Data, as_table
from tca_asp.data.table import DecisionTable
from tca_asp.rough.approximation_results import (
    Approximation,
    ClassApproximation,
    DominanceApproximation,
    FuzzyApproximation,
    GranuleApproximation,
    Objects,
    bounds,
    named,
)
from tca_asp.rough.blocks import maximal_blocks
from tca_asp.rough.characteristic import Approximated, CharacteristicSets, approximated
from tca_asp.rough.distribution import Approximating, Distribution, exact_beta
from tca_asp.rough.equality import ConditionCodes
from tca_asp.rough.numeric import Distances, Dominance, Fuzzy, Relation, as_relation, related_by
from tca_asp.rough.three_way import (
    NEGATIVE,
    POSITIVE,
    Losses,
    Numbers,
    Thresholds,
    chosen_thresholds,
)
from tca_asp.schema.columns import MISSING


@overload
def approximate(
    data: Data, beta: Number = 1, *, characteristic: bool = False, timeout: float | None = None
) -> Approximation: ...
@overload
def approximate(
    data: Data,
    beta: Number = 1,
    *,
    relation: Relation | str | None = None,
    thresholds: Numbers | None = None,
    losses: Numbers | None = None,
    characteristic: bool = False,
    timeout: float | None = None,
) -> Any: ...
@checks_flags
def approximate(
    data: Data,
    beta: Number = 1,
    *,
    relation: Relation | str | None = None,
    thresholds: Numbers | None = None,
    losses: Numbers | None = None,
    characteristic: bool = False,
    timeout: float | None = None,
) -> GranuleApproximation | FuzzyApproximation | DominanceApproximation:
    """The maximal consistent blocks, each class's approximations and regions, and the dependency.

    An object is in a class's lower approximation if the class has at least β of some block of the
    object; in the pessimistic one if that is so for all its blocks; and in the upper one if the
    class has more than 1 − β of some block. The regions, the dependency degree and the singleton,
    subset and concept approximations put an object's characteristic set in the place of its blocks.

    That is an `Approximation`. A neighbourhood, thresholds or losses give a `GranuleApproximation`,
    which has no blocks, and the other relations a `FuzzyApproximation` or `DominanceApproximation`.

    Args:
        data: A decision table, or a context.
        beta: The precision β: above 0.5 and at most 1.
        relation: A `Neighborhood`, `Fuzzy` or `Dominance`, or its name, in place of equality.
        thresholds: In place of the precision, the shares (α, β) from which a class is accepted and
            up to which it is rejected.
        losses: The six that give the thresholds and each class's cost: PP, BP, NP, PN, BN and NN.
        characteristic: Also give each object's characteristic set, or its neighbourhood.
        timeout: The seconds after which `TimeLimit` is raised.

    >>> from tca_asp import read_table
    >>> approximate(read_table("example:cars"), 0.7).classes["good"].lower
    ('1', '2', '6')
    >>> approximate(read_table("example:cars")).positive_region
    ('1', '2', '3')
    >>> days = read_table("example:weather", only="outlook")
    >>> approximate(days, losses=(0, 1, 4, 5, 2, 0)).costs["P"]
    Fraction(15, 1)
    """
    table, precision, deadline = as_table(data), exact_beta(beta), Deadline(timeout)
    given: dict[str, object] = {"beta": None if precision == 1 else precision}
    if relation is not None:
        relation = as_relation(relation)
        table = relation.prepared(table)
    if isinstance(relation, Fuzzy | Dominance):
        given |= {"thresholds": thresholds, "losses": losses}
        given["characteristic"] = characteristic or None
        refuse_idle(f"the {relation.name} relation", given)
        by_relation = _by_similarity if isinstance(relation, Fuzzy) else _by_dominance
        return by_relation(table, relation, deadline)
    six = None if losses is None else Losses.of(losses)
    pair = chosen_thresholds(None if thresholds is None else Thresholds.of(thresholds), six)
    if pair:
        refuse_idle("three-way decisions, which go by their thresholds", given)
    elif relation is None:
        return _by_blocks(table, precision, characteristic, deadline)
    pair = pair or Thresholds(precision, 1 - precision)
    return _by_granules(table, relation, pair, six, characteristic, deadline)


def _by_blocks(
    table: DecisionTable, beta: Fraction, characteristic: bool, deadline: Deadline
) -> Approximation:
    cells = ConditionCodes.of(table)
    found = maximal_blocks(cells, cells.everything, deadline)
    names, count = np.array(table.objects, object), len(table.classes)
    lower, pessimistic, upper = (
        Distribution(name, beta, table.labels, count)
        for name in (Approximating.LOWER, Approximating.PESSIMISTIC_LOWER, Approximating.UPPER)
    )
    by_blocks = [unpack(each.of_rows(found), count).T for each in (lower, pessimistic, upper)]
    if cells.gapped:
        lower_sets, upper_sets = approximated(cells, [lower, upper], deadline)
    else:
        lower_sets, upper_sets = (Approximated(*[by_blocks[at]] * 3) for at in (0, 2))
    return Approximation(
        beta=beta,
        thresholds=Thresholds(beta, 1 - beta),
        objects=table.objects,
        blocks=tuple(tuple(map(table.objects.__getitem__, rows)) for rows in found.listed()[1]),
        classes={
            name: ClassApproximation(*(tuple(names[flags[at]]) for flags in by_blocks))
            for at, name in enumerate(table.classes)
        },
        _positive=lower_sets.singleton,
        _possible=upper_sets.singleton,
        _lower=lower_sets,
        _upper=upper_sets,
        is_partition=not cells.gapped,
        characteristic_sets=_named_sets(cells, table.objects, deadline) if characteristic else None,
        notes=(table.note,),
    )


def _by_granules(
    table: DecisionTable,
    relation: Relation | None,
    thresholds: Thresholds,
    losses: Losses | None,
    characteristic: bool,
    deadline: Deadline,
) -> GranuleApproximation:
    related, objects = related_by(relation, table, deadline), table.objects
    set_of, counts = related.whole(deadline)
    regions = thresholds.regions(counts)[set_of].T
    positive, possible = regions == POSITIVE, regions != NEGATIVE
    granules = None
    if characteristic and isinstance(related, Distances):
        granules = _neighborhoods(related, deadline)
    elif characteristic:
        granules = _named_sets(ConditionCodes.of(table), objects, deadline)
    return GranuleApproximation(
        objects=objects,
        classes={
            name: ClassApproximation(lower, lower, upper)
            for name, (lower, upper) in bounds(objects, table.classes, positive, possible).items()
        },
        thresholds=thresholds,
        _positive=positive,
        _possible=possible,
        relation=relation,
        costs=dict(zip(table.classes, losses.costs(counts[set_of]))) if losses else None,
        characteristic_sets=granules,
        notes=(table.note,),
    )


def _by_similarity(
    table: DecisionTable, relation: Relation, deadline: Deadline
) -> FuzzyApproximation:
    related = relation.on(table, deadline)
    is_own = ~related.other_classes
    distances = np.zeros(is_own.shape)
    for label in range(related.classes):
        barred = ~is_own & (np.arange(related.classes) == label)
        distances[:, label] = np.where(is_own[:, label], 0, related.clearances(barred, deadline))
    memberships = distances.min(axis=1, where=~is_own, initial=1)
    lower, upper = (
        {name: tuple(degrees[:, at].tolist()) for at, name in enumerate(table.classes)}
        for degrees in (is_own * memberships[:, None], 1 - distances)
    )
    return FuzzyApproximation(
        objects=table.objects,
        relation=relation,
        memberships=tuple(memberships.tolist()),
        lower=lower,
        upper=upper,
        notes=(table.note,),
    )


def _by_dominance(
    table: DecisionTable, relation: Relation, deadline: Deadline
) -> DominanceApproximation:
    related = relation.on(table, deadline)
    assert related.class_ranks is not None
    worst_first = related.class_ranks.argsort()
    names = [table.classes[label] for label in worst_first]
    # A granule holds the row itself, and the rows of other classes that break a dominance with it.
    met, ranks = related.whole(deadline).classes.T[worst_first] > 0, np.arange(len(names))[:, None]
    least = np.where(met, ranks, len(names)).min(axis=0, initial=len(names))
    greatest = np.where(met, ranks, 0).max(axis=0, initial=0)
    return DominanceApproximation(
        objects=table.objects,
        relation=relation,
        at_least=bounds(table.objects, names, least >= ranks, greatest >= ranks),
        at_most=bounds(table.objects, names, greatest <= ranks, least <= ranks),
        spans=tuple((names[low], names[high]) for low, high in zip(least, greatest)),
        notes=(table.note,),
    )


def _neighborhoods(related: Distances, deadline: Deadline) -> tuple[tuple[str, Objects], ...]:
    objects, points, found = related.table.objects, related.points, []
    norm = np.add if points.adds else np.maximum
    for row, name in enumerate(objects):
        deadline.check(f"neighborhoods: row {row:,} of {len(objects):,}")
        gaps = points.gaps(np.array([row]), np.arange(len(objects)))
        found.append((name, named(objects, norm.reduce(gaps, axis=1, initial=0) < related.ceiling)))
    return tuple(found)


def _named_sets(
    cells: ConditionCodes, objects: Objects, deadline: Deadline
) -> tuple[tuple[str, Objects], ...]:
    found, names = CharacteristicSets(cells, cells.everything), np.array(objects, object)
    sets = [
        tuple(names[np.sort(batch.rows[flags])])
        for batch in found.batches(deadline)
        for flags in unpack(batch.sets, len(batch.rows))
    ]
    # As published, a row of which the only cell is lost is alone.
    alone = (cells.codes == MISSING).all(axis=0) & (cells.width == 1)
    return tuple(
        (name, (name,) if is_alone else sets[number])
        for name, number, is_alone in zip(objects, found.set_of.tolist(), alone.tolist())
    )
