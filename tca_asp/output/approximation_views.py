"""Views of approximations."""

from collections.abc import Callable, Iterator
from typing import Any

from tca_asp.base.errors import counted
from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.text import aligned, share
from tca_asp.output.views import Record, Table, View, view
from tca_asp.rough.approximation_results import (
    Approximation,
    Bounds,
    DominanceApproximation,
    FuzzyApproximation,
    GranuleApproximation,
    Regions,
)
from tca_asp.rough.numeric import Relation

_BLOCK_FIELDS = ("lower", "pessimistic-lower", "upper", "accuracy", "pessimistic-accuracy")
_SENSES = ("singleton", "subset", "concept")


@view.register
def _by_blocks(result: Approximation, _: object) -> View:
    classes = {name: _class_record(result, name, _BLOCK_FIELDS) for name in result.classes}
    telling = {name: dict(record) for name, record in classes.items()}
    senses = {f"{sense}-{side}": (sense, side) for sense in _SENSES for side in Bounds._fields}
    for name, record in classes.items():
        for key, (sense, side) in senses.items():
            record[key] = getattr(getattr(result, sense)[name], side)
    if not result.is_partition:
        telling = classes

    def lines(formulas: Formulas) -> Iterator[str]:
        title = counted(len(result.blocks), "maximal consistent block")
        yield f"{title}: {' '.join(map(formulas.side, result.blocks))}"
        yield from _granule_lines(result, formulas)
        for name, record in telling.items():
            yield f"class {name}, beta {float(result.beta):g}"
            yield from _quantity_lines(record, formulas)
        yield from _positive_lines(result, formulas)
        if result.is_partition:
            yield "the singleton, subset and concept approximations are the lower and upper ones"
        else:
            yield "the first five lines of a class go by blocks, and all else by characteristic sets"

    summary = {"beta": result.beta, "blocks": result.blocks, **_summary(result, classes)}
    fields = (*_BLOCK_FIELDS, *Regions._fields, *senses)
    return _class_view("approximation", fields, classes, telling, lines, summary)


@view.register
def _by_granules(result: GranuleApproximation, _: object) -> View:
    sides, costs = ("lower", "upper", "accuracy"), result.costs
    classes = {
        name: _class_record(result, name, sides) | ({"cost": costs[name]} if costs else {})
        for name in result.classes
    }

    def lines(formulas: Formulas) -> Iterator[str]:
        under = f" under {result.relation}" if result.relation else ""
        yield f"regions at the thresholds {result.thresholds}{under}"
        yield from _granule_lines(result, formulas)
        for name, record in classes.items():
            yield f"class {name}"
            yield from _quantity_lines(record, formulas)
        yield from _positive_lines(result, formulas)

    summary: Record = {
        "relation": relation_record(result.relation),
        "thresholds": result.thresholds,
    }
    summary |= _summary(result, classes)
    fields = (*sides, *Regions._fields, *["cost"] * (costs is not None))
    return _class_view("granule-approximation", fields, classes, classes, lines, summary)


@view.register
def _by_dominance(result: DominanceApproximation, _: object) -> View:
    fields = ("at-least-lower", "at-least-upper", "at-most-lower", "at-most-upper")
    classes = {
        name: dict(zip(fields, (*upward, *result.at_most[name])))
        for name, upward in result.at_least.items()
    }
    spans = [
        {"object": name, "l": worst, "u": best}
        for name, (worst, best) in zip(result.objects, result.spans)
    ]

    def lines(formulas: Formulas) -> Iterator[str]:
        yield f"unions of classes under {result.relation}, from the worst class to the best"
        for name, record in classes.items():
            yield f"class {name}"
            yield from _quantity_lines(record, formulas)
        for name, (worst, best) in zip(result.objects, result.spans):
            if worst != best:
                yield f"object {name} lies between {worst} and {best}"
        yield from _positive_lines(result, formulas)

    summary: Record = {
        "relation": relation_record(result.relation),
        "classes": classes,
        "spans": spans,
    }
    summary |= {"positive_region": result.positive_region, "dependency": result.dependency}
    return _class_view("dominance-approximation", fields, classes, classes, lines, summary)


@view.register
def _by_similarity(result: FuzzyApproximation, _: object) -> View:
    degrees, classes = {"positive region": result.memberships}, {}
    for name, lower in result.lower.items():
        classes[name] = {"lower": lower, "upper": result.upper[name]}
        degrees |= {f"{side} {name}": own for side, own in classes[name].items()}
    fields = ("object", *degrees)
    rows = list(zip(result.objects, *degrees.values()))
    records = [dict(zip(fields, row)) for row in rows]

    def lines() -> Iterator[str]:
        yield f"memberships under {result.relation}"
        yield from aligned([fields, *((name, *map(share, own)) for name, *own in rows)])
        yield f"dependency degree: {share(result.dependency)}"

    summary: Record = {"relation": relation_record(result.relation), "objects": result.objects}
    summary |= {"classes": classes, "memberships": result.memberships}
    summary["dependency"] = result.dependency
    typeset = Table(fields, records, own_headings=True)
    return View(
        "fuzzy-approximation", fields, records, lines(), summary, listed=False, typeset=typeset
    )


def _class_view(
    title: str,
    fields: tuple[str, ...],
    classes: dict[str, Any],
    telling: dict[str, Any],
    lines: Callable[[Formulas], Iterator[str]],
    summary: Record,
) -> View:
    records = ({"class": name, **record} for name, record in classes.items())
    # A column for each quantity would be wider than a page.
    quantities = (
        {"class": name, "quantity": key, "value": value}
        for name, record in telling.items()
        for key, value in record.items()
    )
    return View(
        title,
        ("class", *fields),
        records,
        lines(PLAIN),
        summary,
        listed=False,
        notated=lines,
        typeset=Table(("class", "quantity", "value"), quantities),
    )


def _class_record(result: GranuleApproximation, name: str, fields: tuple[str, ...]) -> Record:
    record = {field: getattr(result.classes[name], field.replace("-", "_")) for field in fields}
    return record | result.regions[name]._asdict()


def _summary(result: GranuleApproximation, classes: dict[str, Record]) -> Record:
    summary: Record = {"classes": classes}
    summary |= {"positive_region": result.positive_region, "dependency": result.dependency}
    if result.characteristic_sets is not None:
        sets = [{"object": name, "set": members} for name, members in result.characteristic_sets]
        summary["characteristic_sets"] = sets
    return summary


def relation_record(relation: Relation | None) -> Record | None:
    return {"name": relation.name, **vars(relation)} if relation else None


def _granule_lines(result: GranuleApproximation, formulas: Formulas) -> Iterator[str]:
    noun = "neighborhood" if result.relation else "characteristic set"
    for name, members in result.characteristic_sets or ():
        yield f"{noun} of {name}: {formulas.side(members)}"


def _quantity_lines(record: Record, formulas: Formulas) -> Iterator[str]:
    return aligned(
        (f"  {key}", formulas.side(value) if isinstance(value, tuple) else share(value))
        for key, value in record.items()
    )


def _positive_lines(
    result: GranuleApproximation | DominanceApproximation, formulas: Formulas
) -> Iterator[str]:
    yield f"positive region: {formulas.side(result.positive_region)}"
    yield f"dependency degree: {share(result.dependency)}"
