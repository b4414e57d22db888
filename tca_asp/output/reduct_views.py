"""Views of approximations, discernibility functions and reducts."""

from collections.abc import Iterable, Iterator

from tca_asp.data.errors import counted
from tca_asp.data.listing import Stream
from tca_asp.data.names import handles
from tca_asp.output.text import aligned, braced, phrase, printable, share
from tca_asp.output.views import Record, View, view
from tca_asp.reducts.check import ReductCheck
from tca_asp.reducts.discernibility import Discernibility
from tca_asp.reducts.find import Reduct, Reducts
from tca_asp.rough.approximation import Approximation, Bounds, Regions

BLOCK_FIELDS = ("lower", "pessimistic-lower", "upper", "accuracy", "pessimistic-accuracy")
_ROLES = ("core", "relative", "unnecessary")
_SENSES = ("singleton", "subset", "concept")


def blocks_title(result: Approximation) -> str:
    return counted(len(result.blocks), "maximal consistent block")


@view.register
def _approximation(result: Approximation, _: object) -> View:
    classes = {name: _class_record(result, name) for name in result.classes}

    def lines() -> Iterator[str]:
        yield f"{blocks_title(result)}: {' '.join(map(braced, result.blocks))}"
        for name, sets in result.characteristic_sets or ():
            yield f"characteristic set of {name}: {braced(sets)}"
        for name, values in classes.items():
            yield f"class {name}, beta {float(result.beta):g}"
            rows = (
                (f"  {key}", braced(value) if isinstance(value, tuple) else share(value))
                for key, value in values.items()
                if not (result.is_partition and key.startswith(_SENSES))
            )
            yield from aligned(rows)
        yield f"positive region: {braced(result.positive_region)}"
        yield f"dependency degree: {share(result.dependency)}"
        if result.is_partition:
            yield "the singleton, subset and concept approximations are the lower and upper ones"
        else:
            yield "the first five lines of a class go by blocks, and all else by characteristic sets"

    summary: Record = {"beta": result.beta, "blocks": result.blocks, "classes": classes}
    summary |= {"positive_region": result.positive_region, "dependency": result.dependency}
    if result.characteristic_sets is not None:
        sets = [{"object": name, "set": members} for name, members in result.characteristic_sets]
        summary["characteristic_sets"] = sets
    senses = (f"{sense}-{side}" for sense in _SENSES for side in Bounds._fields)
    fields = ("class", *BLOCK_FIELDS, *Regions._fields, *senses)
    records = ({"class": name, **values} for name, values in classes.items())
    return View("approximation", fields, records, lines(), summary, listed=False)


def _class_record(result: Approximation, name: str) -> Record:
    by_blocks = result.classes[name]
    record = {field: getattr(by_blocks, field.replace("-", "_")) for field in BLOCK_FIELDS}
    record |= result.regions[name]._asdict()
    for sense in _SENSES:
        bounds = getattr(result, sense)[name]
        record |= {f"{sense}-lower": bounds.lower, f"{sense}-upper": bounds.upper}
    return record


@view.register
def _discernibility(result: Discernibility, _: object) -> View:
    names = ("function", "blocks", "rows", "columns", "matrix")
    summary = {name: getattr(result, name) for name in names}
    fields: tuple[str, ...] = ("clause",)
    records: list[Record] = [{"clause": clause} for clause in result.function]
    if result.matrix is not None:
        fields = tuple(
            handles(["row" if result.blocks is None else "block", *(result.columns or ())])
        )
        records = [
            dict.fromkeys(fields, ()) | dict(zip(fields, [name, *row]))
            for name, row in zip(result.rows or (), result.matrix)
        ]

    def lines() -> Iterator[str]:
        if result.matrix is not None:
            rows = (
                [each[fields[0]], *(phrase(each[name]) for name in fields[1:])] for each in records
            )
            yield from aligned([fields, *rows])
        clauses = (
            "(" + " or ".join(phrase([name]) for name in clause) + ")" for clause in result.function
        )
        yield f"discernibility function: {' and '.join(clauses) or 'true'}"

    return View("discernibility", fields, records, lines(), summary, listed=False)


def dimacs_lines(result: Discernibility) -> Iterator[str]:
    """The function for any SAT tool. Comments name the variables."""
    numbers = {name: number for number, name in enumerate(result.attributes, 1)}
    yield from (f"c {number} {printable(name)}" for name, number in numbers.items())
    yield f"p cnf {len(numbers)} {len(result.function)}"
    yield from (
        " ".join([*(str(numbers[name]) for name in clause), "0"]) for clause in result.function
    )


def reduct_line(reduct: Reduct) -> str:
    remarks = [f"cost {float(reduct.cost):.12g}"] if reduct.cost is not None else []
    if not reduct.preserves:
        remarks.append("does NOT keep the distribution")
    if not reduct.minimal:
        remarks.append("verified, but not proven minimal")
    return braced(reduct.attributes) + "".join(f"  ({remark})" for remark in remarks)


@view.register
def _reducts(result: Reducts, items: Iterable[Reduct]) -> View:
    def lines() -> Iterator[str]:
        count = 0
        for reduct in items:
            count += 1
            yield reduct_line(reduct)
        final = items.summary() if isinstance(items, Stream) else result
        assert isinstance(final, Reducts)
        noun = "published set" if final.published else "reduct"
        yield f"{counted(count if final.minimal else 0, noun)} for {final.described} ({final.engine} engine)"
        if final.lower_bound is not None:
            yield f"proven: none has fewer than {counted(final.lower_bound, 'column')}"
        for role in _ROLES:
            columns = getattr(final, role)
            yield f"{role}: {'not proven' if columns is None else braced(columns)}"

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
    return View(
        "reducts", fields, records, lines(), {name: getattr(result, name) for name in names}
    )


@view.register
def _check(result: ReductCheck, _: object) -> View:
    names = ("attributes", "is_reduct", "preserves", "changed", "lacking", "spare", "smaller")
    record = {name: getattr(result, name) for name in names}
    lines = [f"{braced(result.attributes)} is {'' if result else 'not '}a reduct"]
    if result.changed:
        lines.append(f"objects that change: {phrase(result.changed)}")
    if result.lacking:
        lines.append(f"it needs one of: {phrase(result.lacking)}")
    if result.spare:
        lines.append(f"spare, one at a time: {phrase(result.spare)}")
    if result.smaller is not None:
        lines.append(f"a reduct inside it: {braced(result.smaller)}")
    return View("reduct-check", names, [record], lines, record, listed=False)
