"""Views of discernibility functions and reducts."""

from collections.abc import Iterable, Iterator
from itertools import chain

from tca_asp.base.errors import counted
from tca_asp.base.listing import Stream
from tca_asp.concepts.find import Concepts
from tca_asp.concepts.lattice import caption
from tca_asp.names.names import handles
from tca_asp.output.approximation_views import relation_record
from tca_asp.output.concept_views import concept_text
from tca_asp.output.concept_views import record as concept_record
from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.text import aligned, phrase, printable
from tca_asp.output.views import Record, Table, View, view
from tca_asp.reducts.check import ReductCheck
from tca_asp.reducts.discernibility import Discernibility
from tca_asp.reducts.find import Reduct, Reducts

_ROLES = ("core", "relative", "unnecessary")


@view.register
def _discernibility(result: Discernibility, _: object) -> View:
    names = ("function", "blocks", "rows", "columns", "matrix")
    summary = {name: getattr(result, name) for name in names} | _concept_records(result.concepts)
    fields: tuple[str, ...] = ("clause",)
    records: list[Record] = [{"clause": clause} for clause in result.function]
    if result.matrix is not None:
        fields = tuple(
            handles(["row" if result.blocks is None else "block", *(result.columns or ())])
        )
        records = [
            dict(zip(fields, [name, *row])) for name, row in zip(result.rows or (), result.matrix)
        ]

    def filled(blank: object) -> Iterator[Record]:
        """The records, with something in the half of a symmetric matrix that is left out."""
        return (dict.fromkeys(fields, blank) | record for record in records)

    def lines(formulas: Formulas) -> Iterator[str]:
        entry = phrase if formulas is PLAIN else formulas.side
        if result.matrix is not None:
            rows = (
                [
                    entry(cell) if isinstance(cell, tuple) else formulas.reworded(cell)
                    for cell in each.values()
                ]
                for each in filled("")
            )
            yield from aligned([list(map(formulas.reworded, fields)), *rows])
        yield f"discernibility function: {formulas.function(result.function)}"
        entries = chain(result.function, *(result.matrix or ()))
        yield from _legend(result.concepts, {name for each in entries for name in each}, formulas)

    return View(
        "discernibility",
        fields,
        filled(()),
        lines(PLAIN),
        summary,
        listed=False,
        notated=lines,
        typeset=Table(fields, filled(None), own_headings=True),
    )


def dimacs_lines(result: Discernibility) -> Iterator[str]:
    """The function for any SAT tool. Comments name the variables."""
    numbers = {name: number for number, name in enumerate(result.attributes, 1)}
    yield from (f"c {number} {printable(name)}" for name, number in numbers.items())
    yield f"p cnf {len(numbers)} {len(result.function)}"
    yield from (
        " ".join([*(str(numbers[name]) for name in clause), "0"]) for clause in result.function
    )


def reduct_line(reduct: Reduct, formulas: Formulas) -> str:
    remarks = [f"cost {float(reduct.cost):.12g}"] if reduct.cost is not None else []
    if not reduct.preserves:
        remarks.append("does NOT keep the distribution")
    if not reduct.minimal:
        remarks.append("verified, but not proven minimal")
    return formulas.side(reduct.attributes) + "".join(f"  ({remark})" for remark in remarks)


@view.register
def _reducts(result: Reducts, items: Iterable[Reduct]) -> View:
    def lines(formulas: Formulas) -> Iterator[str]:
        count, shown = 0, set[str]()
        for reduct in items:
            count += 1
            shown.update(reduct.attributes)
            yield reduct_line(reduct, formulas)
        final = items.summary() if isinstance(items, Stream) else result
        assert isinstance(final, Reducts)
        noun = "published set" if final.published else "optimal scale" if final.levels else "reduct"
        how = "greedy search" if final.greedy else f"{final.engine} engine"
        yield f"{counted(count if final.minimal else 0, noun)} for {final.described} ({how})"
        if final.greedy:
            yield from _step_lines(final)
            return
        if final.steps and final.steps[0].kept is not None:
            kept = sum(bool(step.kept) for step in final.steps)
            yield f"the greedy search adds {counted(len(final.steps), 'column')}, and keeps {kept}"
        if final.lower_bound is not None:
            item = "column" if final.concepts is None else "concept"
            yield f"proven: none has fewer than {counted(final.lower_bound, item)}"
        for role in _ROLES:
            columns = getattr(final, role)
            yield f"{role}: {'not proven' if columns is None else formulas.side(columns)}"
            shown.update(columns or ())
        yield from _legend(final.concepts, shown, formulas)

    names = (
        "beta",
        "preserve",
        "kind",
        "epsilon",
        "encoding",
        "published",
        "engine",
        *_ROLES,
        "lower_bound",
    )
    fields = tuple(name for name in Reduct._fields if name != "cost" or result.costs)
    records = (dict(zip(fields, reduct)) for reduct in items)
    summary = {name: getattr(result, name) for name in names} | _concept_records(result.concepts)
    if result.relation:
        summary["relation"] = relation_record(result.relation)
    if result.levels:
        summary["levels"] = result.levels
    if result.measure:
        summary |= {"measure": result.measure, "steps": result.steps}
    return View(
        "reducts",
        fields,
        records,
        lines(PLAIN),
        summary,
        notated=lines,
    )


def _legend(concepts: Concepts | None, shown: set[str], formulas: Formulas) -> Iterator[str]:
    """What each of the concepts that were named is."""
    for at, concept in enumerate(concepts or ()):
        if caption(at) in shown:
            yield f"{caption(at)}  {concept_text(concept.extent, concept.intent, formulas)}"


def _concept_records(concepts: Concepts | None) -> Record:
    if concepts is None:
        return {}
    return {"concepts": {caption(at): concept_record(each) for at, each in enumerate(concepts)}}


def _step_lines(result: Reducts) -> Iterable[str]:
    rows, idle = [["step", "column", str(result.measure), ""]], None
    for number, step in enumerate(result.steps, 1):
        remarks = [] if step.gains else ["gains nothing"]
        if remarks and idle is None:
            idle, remarks = number, ["gains nothing: most published searches stop before it"]
        remarks += ["dropped in the end"] * (step.kept is False)
        rows.append([str(number), step.column, f"{step.measure:.4f}", "; ".join(remarks)])
    return aligned(rows) if result.steps else []


@view.register
def _check(result: ReductCheck, _: object) -> View:
    names = ("attributes", "is_reduct", "preserves", "changed", "spare", "smaller", "lacking")
    record = {name: getattr(result, name) for name in names}

    def lines(formulas: Formulas) -> Iterator[str]:
        yield f"{formulas.side(result.attributes)} is {'' if result else 'not '}a reduct"
        if result.changed:
            yield f"objects that change: {phrase(result.changed)}"
        if result.lacking:
            yield f"it needs one of: {phrase(result.lacking)}"
        if result.spare:
            yield f"spare, one at a time: {phrase(result.spare)}"
        if result.smaller is not None:
            yield f"a reduct inside it: {formulas.side(result.smaller)}"

    return View("reduct-check", names, [record], lines(PLAIN), record, listed=False, notated=lines)
