"""Clarifying and reducing: smaller contexts whose lattice has the same shape."""

from dataclasses import replace

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import counted, listed
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.partitions import equal_rows, first_rows, joint
from tca_asp.bits.sets import Flags, Ints, pack
from tca_asp.data.context import Context, Data, as_context
from tca_asp.data.crosses import size_note
from tca_asp.data.kinds import Kind, lattice_kind
from tca_asp.names.names import written


def clarify(context: Data, kind: Kind | str | None = None) -> Context:
    """The context with equal objects merged, and equal attributes. The first of each stays.

    They are compared in the kind's own matrix. So for `oe` an attribute also merges with its
    opposite, and for `ae` an object does. Decisions all stay, and tell objects apart. The result's
    `note` says what was merged.

    Args:
        context: A context, or a decision table to scale.
        kind: `oe` (the default), `ae` or `classical`.

    >>> from tca_asp import read_context
    >>> clarify(read_context("example:mixed")).attributes
    ('a', 'b', 'd')
    """
    context, kind = as_context(context), lattice_kind(kind)
    matrix, conditions = context.incidence(kind), np.flatnonzero(~context.decisions)
    objects, merged_objects = _merged(matrix, context.objects, len(kind.extent_parts))
    conditional = context.take(None, conditions.tolist())
    kept, merged_attributes = _merged(
        conditional.incidence(kind).T, conditional.attributes, len(kind.intent_parts)
    )
    attributes = context.decisions.copy()
    attributes[conditions] = kept
    changes = _changes("merged", merged_objects, merged_attributes)
    return _part(context, objects, attributes, f"clarified for {kind.shown} concepts", changes)


def reduce(
    context: Data, kind: Kind | str | None = None, *, timeout: float | None = None
) -> Context:
    """The context without the attributes and objects that its lattice does not need.

    Whole attributes and then whole objects are dropped, each from last to first, while the lattice
    keeps its shape. Decisions all stay, and stand in for no condition, so the conditions that are
    left are a `lattice` reduct. The result's `note` says what was dropped.

    Args:
        context: A context, or a decision table to scale.
        kind: `oe` (the default), `ae` or `classical`.
        timeout: Raise `TimeLimit` after so many seconds.

    >>> from tca_asp import read_context
    >>> reduced = reduce(read_context("example:lattice-reducts"), "classical")
    >>> reduced.objects, reduced.attributes
    (('1', '2', '3'), ('a', 'c', 'd'))
    """
    context, kind, deadline = as_context(context), lattice_kind(kind), Deadline(timeout)
    matrix, conditions = context.incidence(kind), ~context.decisions
    attributes = context.decisions.copy()
    attributes[conditions] = _needed(
        matrix[:, np.tile(conditions, len(kind.intent_parts))], int(conditions.sum()), deadline
    )
    objects = _needed(
        matrix[:, np.tile(attributes, len(kind.intent_parts))].T, len(context), deadline
    )
    changes = _changes(
        "dropped", _others(context.objects, objects), _others(context.attributes, attributes)
    )
    return _part(context, objects, attributes, f"reduced for {kind.shown} concepts", changes)


def _merged(lines: Flags, names: tuple[str, ...], signs: int) -> tuple[Flags, list[str]]:
    """Which names are the first with their lines, and what became of the others.

    There is a line for each name and then, with two signs, for each negation.
    """
    classes: Ints = equal_rows(pack(lines))[0].reshape(signs, len(names))
    unordered = joint(classes.min(axis=0), classes.max(axis=0))
    firsts = first_rows(unordered, len(names))[unordered]
    kept = firsts == np.arange(len(names))
    merges = []
    for at in np.flatnonzero(~kept).tolist():
        sign = "" if classes[0, at] == classes[0, firsts[at]] else "not "
        merges.append(f"{written(names[at])} into {sign}{written(names[firsts[at]])}")
    return kept, merges


def _needed(matrix: Flags, count: int, deadline: Deadline) -> Flags:
    """Which of `count` names stay, if each goes, last first, unless an irreducible column needs it.

    The matrix has a column for each name and then, perhaps, for each negation.
    """
    providers = [
        set((columns % count).tolist())
        for columns in Derivation(matrix).irreducible_classes(deadline)
    ]
    provided: list[list[set[int]]] = [[] for _ in range(count)]
    for names in providers:
        for name in names:
            provided[name].append(names)
    kept = np.ones(count, bool)
    for name in reversed(range(count)):
        if all(len(names) > 1 for names in provided[name]):
            kept[name] = False
            for names in provided[name]:
                names.remove(name)
    return kept


def _others(names: tuple[str, ...], kept: Flags) -> list[str]:
    return [written(names[at]) for at in np.flatnonzero(~kept).tolist()]


def _changes(verb: str, objects: list[str], attributes: list[str]) -> str:
    parts = [
        f"{counted(len(changed), noun)} ({listed(changed)})"
        for noun, changed in (("attribute", attributes), ("object", objects))
        if changed
    ]
    return f"{verb} {' and '.join(parts) or 'nothing'}"


def _part(context: Context, objects: Flags, attributes: Flags, how: str, changes: str) -> Context:
    part = context.crosses.take(np.flatnonzero(objects), np.flatnonzero(attributes))
    note = f"{how}: {changes}, which leaves {size_note(part.objects, part.attributes)}"
    return Context.of(replace(part, notes=(*context.crosses.notes, note)))
