"""The options that commands share, so that each is spelt and explained once."""

import codecs
import re
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from tca_asp.cli.help import Option, Section, alternatives
from tca_asp.cli.idle import only_for

Decorator = Callable[[Any], Any]
_NOTATED = ("text", "latex")


def _natural(given: str | int) -> int:
    if not str(given).strip().isdecimal():
        raise click.BadParameter(f"{given!r} is not a whole number, 0 or more")
    return int(given)


def _count_or_share(given: str) -> int | str:
    return int(given) if given.isdecimal() else given


def _proportion(given: str) -> str:
    """A percentage as a decimal. What else is a number is for the library to say."""
    if re.fullmatch(r"\d+(\.\d+)?%", given):
        return f"{Decimal(given.removesuffix('%') + 'e-2'):f}"
    return given


def _program(given: str) -> str:
    """Other tools mean a character set by `--encoding`."""
    try:
        codecs.lookup(given)
    except (LookupError, ValueError):
        return given
    if not Path(given).exists():
        raise click.BadParameter(
            f"it names an ASP program; for a text encoding, give --charset {given}"
        )
    return given


def format_names() -> Iterable[str]:
    from tca_asp.files.format import all_formats

    return all_formats()


def writable_format_names() -> Iterable[str]:
    from tca_asp.files.format import writable_formats

    return writable_formats()


def method_names() -> Iterable[str]:
    from tca_asp.rules.methods import AUTO, METHODS

    return [AUTO, *METHODS]


def predicting_method_names() -> Iterable[str]:
    from tca_asp.rules.methods import predicting_methods

    return predicting_methods()


def criterion_names() -> Iterable[str]:
    from tca_asp.reducts.criteria.named import CRITERIA

    return CRITERIA


def together(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def option(
    spellings: str, metavar: str | None, text: str, section: Section = Section.OWN, **settings: Any
) -> Decorator:
    """An option. `spellings` are click's declarations, with spaces between them."""
    return click.option(
        *spellings.split(), cls=Option, metavar=metavar, help=text, section=section, **settings
    )


def flag(spellings: str, text: str, section: Section = Section.OWN, **settings: Any) -> Decorator:
    return option(spellings, None, text, section, is_flag=True, **settings)


def number(spellings: str, text: str, section: Section = Section.OWN, **settings: Any) -> Decorator:
    return option(spellings, "N", text, section, type=_natural, **settings)


def proportion(spellings: str, metavar: str, text: str, **settings: Any) -> Decorator:
    """A number such as 0.7, 2/3 or 70%."""
    return option(spellings, metavar, text, type=_proportion, **settings)


def names(spellings: str, metavar: str, text: str, section: Section = Section.OWN) -> Decorator:
    """A list with commas. Given twice, the lists are joined."""

    def join(_context: object, _option: object, values: tuple[str, ...]) -> str | None:
        return ",".join(values) if values else None

    return option(spellings, metavar, text, section, multiple=True, callback=join)


def _reading(spellings: str, metavar: str | None, text: str, **settings: Any) -> Decorator:
    return option(spellings, metavar, text, Section.READING, **settings)


file = click.argument("file")
parsing = together(
    _reading("--id", "COL|none", "The column that names the objects."),
    _reading("--missing", "lost|dont-care|value", "How to read ?, empty and NA cells."),
    _reading("--na", "TEXT", "Another spelling of a missing cell.", multiple=True),
    _reading("--decimal", "point|comma", "The decimal mark."),
    _reading("--dates", "day-first|month-first", "How to read 01/02/2024."),
    _reading("--input-format", "NAME", "The file's format", choices=format_names),
    _reading(
        "--header/--no-header", None, "Whether the first row names the columns.", default=None
    ),
    number("--skip", "The number of lines above the table.", Section.READING),
    _reading("--delimiter", "CHAR", "The field separator, or tab."),
    _reading("--charset", "NAME", "The text encoding, such as cp1252 or gbk."),
    _reading("--sheet", "NAME", "The sheet of a workbook, or the matrix of a .mat file."),
)
table = together(
    names("--decision", "COLS|none", "The columns that hold the class.", Section.READING),
    names("--only", "COLS", "Use only these columns, and the decision.", Section.READING),
    names("--ignore", "COLS", "Leave out these columns.", Section.READING),
    names("--categories", "COLS", "Read these columns' cells as written.", Section.READING),
    _reading(
        "--order",
        "'[COL=]A<B<C'",
        "Order a column's values, or those of every column that has no others.",
        multiple=True,
    ),
    _reading(
        "--discretize",
        "NAME",
        "How to cut numbers into intervals: discern, mdl, quantile[:N], width[:N] or none.",
    ),
    _reading("--cuts", "'COL=X Y'", "Cut a column at these numbers or dates.", multiple=True),
    parsing,
)
context = together(
    _reading(
        "--scale",
        "NAME",
        "How columns become attributes: nominal (default), values, ordinal or interordinal.",
    ),
    table,
)

count = flag("--count", "Print only how many there are.", Section.OUTPUT)
output = option("-o --output", "FILE", "Write here; the suffix gives the format.", Section.OUTPUT)
limit = number(
    "--limit",
    "Stop after the first N results found; 0 lifts the cap of a million.",
    Section.RUNNING,
)
engine = option(
    "--engine",
    "auto|solver|kernel",
    "Search with the solver or with compiled code (default: auto).",
    Section.RUNNING,
    default="auto",
)


def timeout(*, hidden: bool = False) -> Decorator:
    text = "Stop after so long, print what was found, and exit with 3."
    return option("--timeout", "SECONDS", text, Section.RUNNING, type=float, hidden=hidden)


def formatting(*more_formats: str, notated: Collection[str] = _NOTATED) -> Decorator:
    """`notated` are the formats that `--notation` changes."""
    formats = alternatives("text (default)", "json", "jsonl", "csv", "tsv", "latex", *more_formats)
    return together(
        option("--format", "NAME", f"The result's format: {formats}.", Section.OUTPUT),
        option(
            "--notation",
            "plain|paper|short",
            "How to write sets and implications: in words (default), or as papers do.",
            Section.OUTPUT,
            type=click.Choice(["plain", "paper", "short"]),
            default="plain",
            hidden=not notated,
        ),
        only_for(notated, "notation", more=more_formats),
    )


def result(
    *more_formats: str, searches: bool = True, notated: Collection[str] = _NOTATED
) -> Decorator:
    """A command with no search to stop takes `--timeout` too, but its help does not offer it."""
    return together(
        output, formatting(*more_formats, notated=notated), timeout(hidden=not searches)
    )


def kind(text: str, *, negatable: bool = False) -> Decorator:
    """`Job` makes one `kind` of these two options."""
    if negatable:
        spellings, meaning = "--classical/--no-classical", "--kind classical, and for --kind oe"
    else:
        spellings, meaning = "--classical", "--kind classical"
    return together(
        option("--kind", "KIND", text), flag(spellings, f"Short for {meaning}.", default=None)
    )


def concept_kind(*more: str, purpose: str = "") -> Decorator:
    kinds = alternatives("oe (default)", "ae", "classical", *more)
    return kind(f"The kind of concept{purpose}: {kinds}.")


def _with_default(text: str, default: object) -> str:
    return f"{text}." if default is None else f"{text} (default: {default})."


def min_support(default: str | None = None) -> Decorator:
    text = _with_default("The least number of objects, or a share such as 5%", default)
    return option("--min-support", "N|SHARE", text, type=_count_or_share)


def max_premise(default: int | None = None) -> Decorator:
    text = _with_default("The most conditions in a premise", default)
    return number("--max-premise", text, default=default)


def min_confidence(default: str | None = None) -> Decorator:
    text = _with_default("Allow rules with exceptions, down to this confidence", default)
    return proportion("--min-confidence", "C", text)


def top(default: str | None = None) -> Decorator:
    return number("--top", _with_default("Only the N best, as --by ranks them", default))


def by(*measures: str, **settings: Any) -> Decorator:
    """The first measure is the default."""
    return option(
        "--by", "|".join(measures), _with_default("What to rank by", measures[0]), **settings
    )


def method(choices: Callable[[], Iterable[str]]) -> Decorator:
    return option("--method", "NAME", "How to learn the rules", choices=choices, default="auto")


seed = number("--seed", "The seed of the random choices (default: 0).", default=0)
objects = flag("--objects", "Implications are between objects, not attributes.")
beta = proportion(
    "--beta",
    "B",
    "The precision of approximations: above 0.5, at most 1 (default: 1).",
    default="1",
)
relation = together(
    option(
        "--relation",
        "neighborhood|fuzzy|dominance",
        "Relate numbers, in place of equality.",
        Section.RELATION,
    ),
    option(
        "--radius", "R", "A neighborhood's radius (default: 0.15).", Section.RELATION, type=float
    ),
    option(
        "--metric",
        "NAME",
        "Its metric: euclidean (default), manhattan or chebyshev.",
        Section.RELATION,
    ),
    option("--t-norm", "lukasiewicz|min", "For fuzzy (default: lukasiewicz).", Section.RELATION),
    option(
        "--normalize",
        "range|std|none",
        "Each column's unit (default: range, and std for fuzzy).",
        Section.RELATION,
    ),
    names(
        "--lower-is-better",
        "COLS",
        "For dominance: turn these columns' order round.",
        Section.RELATION,
    ),
)
"""`Job` makes one `relation` of these options."""
three_way = together(
    option(
        "--thresholds",
        "A,B",
        "The shares from which a class is accepted, and up to which rejected.",
    ),
    option("--losses", "PP,BP,NP,PN,BN,NN", "The six losses that give the thresholds."),
)
criterion = together(
    option("--preserve", "NAME", "What a reduct must keep", choices=criterion_names),
    beta,
    proportion("--epsilon", "E", "The share of the measure that may be lost (default: 0)."),
)
reduct_kind = concept_kind(purpose=", for a criterion on a context")
rule_settings = together(
    max_premise(),
    min_support(),
    min_confidence(),
    number("--max-rules", "The most rules in a list."),
    names(
        "--class-weight", "balanced|ill=5", "A list's rules conclude the class that weighs most."
    ),
)
const = names("--const", "k=2", "Set a constant of your program.", Section.ASP)


def encoding(text: str) -> Decorator:
    return together(option("--encoding", "FILE.lp", text, Section.ASP, type=_program), const)


LITERALS = "'a, not b'"
"""How help shows a list of attributes that may be negated."""
query = together(
    concept_kind("merged", "central"),
    names("--with with_attributes", LITERALS, "The intent must hold these."),
    names("--without without_attributes", LITERALS, "The intent must hold none of these."),
    names("--with-objects", "NAMES", "The extent must hold these."),
    names("--without-objects", "NAMES", "The extent must hold none of these."),
    min_support(),
    number("--max-support", "The greatest number of objects."),
    number("--min-intent", "The least number of attributes."),
    number("--max-intent", "The greatest number of attributes."),
    number("--min-positive", "The least size of the positive part."),
    number("--min-negative", "The least size of the negative part."),
    top(),
    by("support", "size", "area", "delta"),
    option("--where", "ASP", "Add rules or constraints.", Section.ASP, multiple=True),
    option("--include", "FILE.lp", "Add the rules of a file.", Section.ASP, multiple=True),
    encoding("Run this file, or this text, in place of the stock encoding."),
    flag("--best", "Only answers optimal under your #minimize or #maximize.", Section.ASP),
    limit,
    engine,
    number("--jobs", "Threads for the kernel engine (default: 1).", Section.RUNNING, default=1),
)
