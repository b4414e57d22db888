"""The options that commands share, so that each is spelt and explained once."""

from collections.abc import Callable, Iterable
from typing import Any

import click

Decorator = Callable[[Any], Any]
NATURAL = click.IntRange(min=0)


class ReadingOption(click.Option):
    """An option on how to read the input. Help lists these apart."""


class ListingOption(click.Option):
    """An option whose help lists its choices, which are looked up only for that."""

    def __init__(
        self, *arguments: Any, choices: Callable[[], Iterable[str]], **settings: Any
    ) -> None:
        super().__init__(*arguments, **settings)
        self._choices = choices

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        names = (f"{name} (default)" if name == self.default else name for name in self._choices())
        self.help = f"One of {', '.join(names)}."
        return super().get_help_record(ctx)


class ListingReadingOption(ListingOption, ReadingOption):
    pass


def listing(
    name: str, choices: Callable[[], Iterable[str]], cls: type = ListingOption, **settings: Any
) -> Decorator:
    return click.option(name, cls=cls, choices=choices, metavar="NAME", **settings)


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
    from tca_asp.reducts.criteria import CRITERIA

    return CRITERIA


def together(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def number(name: str, text: str) -> Decorator:
    return click.option(name, type=NATURAL, metavar="N", help=text)


def flag(name: str, text: str) -> Decorator:
    return click.option(name, is_flag=True, help=text)


def names(*spellings: str, text: str, metavar: str = "NAMES", **settings: Any) -> Decorator:
    """A list with commas. Given twice, the lists are joined."""

    def join(_context: object, _option: object, values: tuple[str, ...]) -> str | None:
        return ",".join(values) if values else None

    return click.option(
        *spellings, multiple=True, callback=join, metavar=metavar, help=text, **settings
    )


def _reading(name: str, metavar: str, text: str, **settings: Any) -> Decorator:
    return click.option(name, cls=ReadingOption, metavar=metavar, help=text, **settings)


file = click.argument("file")
parsing = together(
    _reading("--id", "COL|none", "The column that names the objects."),
    _reading("--missing", "lost|dont-care|value", "How to read ?, empty and NA cells."),
    _reading("--na", "TEXT", "Another spelling of a missing cell.", multiple=True),
    _reading("--decimal", "point|comma", "The decimal mark."),
    _reading("--dates", "day-first|month-first", "How to read 01/02/2024."),
    listing("--input-format", format_names, ListingReadingOption),
    click.option(
        "--header/--no-header",
        cls=ReadingOption,
        default=None,
        help="Whether the first row names the columns.",
    ),
    _reading("--skip", "N", "The number of lines above the table.", type=NATURAL),
    _reading("--delimiter", "CHAR", "The field separator, or tab."),
    _reading("--charset", "NAME", "The text encoding, such as cp1252 or gbk."),
    _reading("--sheet", "NAME", "The sheet of a workbook, or the matrix of a .mat file."),
)
table = together(
    names("--decision", cls=ReadingOption, metavar="COLS|none", text="The decision columns."),
    names("--only", cls=ReadingOption, metavar="COLS", text="Use only these, and the decision."),
    names("--ignore", cls=ReadingOption, metavar="COLS", text="Columns to leave out."),
    names("--categories", cls=ReadingOption, metavar="COLS", text="Read these cells as written."),
    _reading("--discretize", "METHOD", "discern, mdl, quantile[:N], width[:N] or none."),
    _reading("--cuts", "'COL=X Y'", "Cut a column at these numbers or dates.", multiple=True),
    parsing,
)
context = together(
    _reading("--scale", "NAME", "nominal (default), values, ordinal or interordinal."), table
)
timeout = click.option(
    "--timeout", type=float, metavar="SECONDS", help="Stop, print what was found, and exit with 3."
)
limit = number("--limit", "Stop after N results; 0 lifts the cap of a million.")
count = flag("--count", "Print only how many there are.")
beta = click.option(
    "--beta", default="1", metavar="B", help="The precision: above 0.5, at most 1 (default)."
)
criterion = together(
    listing("--preserve", criterion_names),
    beta,
    click.option(
        "--epsilon",
        metavar="E",
        help="For gini and entropy: the share that may be lost (default 0).",
    ),
)
reduct_kind = click.option(
    "--kind", metavar="KIND", help="For a context's criteria: oe (default), ae or classical."
)
engine = click.option(
    "--engine", default="auto", metavar="auto|solver|kernel", help="Who lists the results."
)
min_confidence = click.option(
    "--min-confidence", metavar="C", help="Also give uncertain rules, down to this confidence."
)
rule_bounds = together(
    number("--max-premise", "The most conditions of a rule."),
    click.option("--min-support", metavar="N|SHARE", help="The least objects of a rule."),
    number("--max-rules", "The most rules of a list."),
)
output = click.option(
    "-o", "--output", metavar="FILE", help="Write here; the suffix gives the format."
)


def result(*more: str) -> Decorator:
    formats = ", ".join(["text (default)", "json", "jsonl", "csv", "tsv", "latex", *more])
    return together(
        click.option("--format", metavar="NAME", help=f"{formats}."),
        click.option(
            "--notation",
            type=click.Choice(["plain", "paper", "short"]),
            default="plain",
            metavar="paper|short",
            help="Write sets and implications as papers do.",
        ),
        output,
        timeout,
    )


const = names("--const", metavar="k=2", text="Set a constant of your program.")


def encoding(text: str) -> Decorator:
    return together(click.option("--encoding", metavar="FILE.lp", help=text), const)


query = together(
    click.option("--kind", metavar="KIND", help="oe (default), ae, classical, merged or central."),
    names("--with", "with_attributes", metavar="'a, not b'", text="The intent must hold these."),
    names(
        "--without",
        "without_attributes",
        metavar="'a, not b'",
        text="The intent must hold none of these.",
    ),
    names("--with-objects", text="The extent must hold these."),
    names("--without-objects", text="The extent must hold none of these."),
    number("--min-support", "The least number of objects."),
    number("--max-support", "The greatest number of objects."),
    number("--min-intent", "The least number of attributes."),
    number("--max-intent", "The greatest number of attributes."),
    number("--min-positive", "The least size of the positive part."),
    number("--min-negative", "The least size of the negative part."),
    number("--top", "Only the N best."),
    click.option(
        "--by", metavar="support|size|area|delta", help="What --top ranks by (default: support)."
    ),
    click.option("--where", multiple=True, metavar="ASP", help="Add rules or constraints."),
    click.option("--include", multiple=True, metavar="FILE.lp", help="Add the rules of a file."),
    encoding("Run this file, or this text, in place of the stock encoding."),
    flag("--best", "Only answers optimal under your #minimize or #maximize."),
    engine,
    click.option(
        "--jobs", type=NATURAL, default=1, metavar="N", help="Threads for the kernel engine."
    ),
    limit,
)
