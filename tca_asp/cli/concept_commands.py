"""The commands on contexts: concepts, lattices and facts."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

import tca_asp as tca
from tca_asp.base.errors import TcaError, optional_module
from tca_asp.base.limits import LISTING
from tca_asp.cli import idle, options
from tca_asp.cli.help import Section, Subject
from tca_asp.cli.job import DONE, Job, command
from tca_asp.cli.reduct_commands import table_for_relation

if TYPE_CHECKING:
    from tca_asp.data.context import Context, Data

_NOT_FOR_SHARDS = ("top", "by", "where", "include", "encoding", "const", "best", "limit")
_PICTURES = ("svg", "html", "tikz", "dot", "graphml", "png", "pdf")
_PICTURE_OPTIONS = ("labels", "highlight", "layout", "captions", "no_legend", "black_and_white")


@command(
    "concepts",
    Subject.CONCEPTS,
    "concepts example:mixed",
    "concepts example:weather --with 'not windy' --top 3",
    "concepts example:mixed --where ':- not negative(\"a\").' --count",
)
@options.file
@options.count
@options.query
@options.option(
    "--shards", "FOLDER", "Write all concepts as many files, in parallel.", Section.OUTPUT
)
@options.option(
    "--scheduler", "ADDRESS", "Run --count or --shards on a Dask cluster.", Section.RUNNING
)
@options.result()
@options.context
def concepts(
    job: Job, kind: str | None, count: bool, shards: str | None, scheduler: str | None, **query: Any
) -> int:
    """List concepts: what groups of objects share, and all lack."""
    if count:
        idle.refuse("a count", "by", "shards")
    if scheduler:
        idle.refuse("the work of a cluster", "jobs")
        if not (count or shards):
            raise TcaError("--scheduler works with --count or --shards")
    if shards:
        idle.refuse("shards", "notation", *_NOT_FOR_SHARDS)
    _refuse_scale(kind)
    format, context = job.format(), job.context()
    query["timeout"] = job.timeout
    if not (count or shards):
        if format in ("jsonl", "csv", "tsv") and query["limit"] is not None and not query["top"]:
            return job.show(tca.iter_concepts(context, kind, **query))
        return job.show(tca.find_concepts(context, kind, cap=LISTING, **query))

    def counter() -> int:
        with _cluster(scheduler) as executor:
            if shards:
                shard_format = "jsonl" if format == "text" else format
                taken = {key: query[key] for key in query.keys() - _NOT_FOR_SHARDS}
                return tca.write_shards(
                    context, shards, kind, format=shard_format, executor=executor, **taken
                )
            return tca.count_concepts(context, kind, executor=executor, **query)

    return job.show_count(counter, lambda: _note(context, kind), query["limit"])


def _refuse_scale(kind: str | None) -> None:
    if kind == "central" and click.get_current_context().params["scale"] != "values":
        idle.refuse("central concepts, which have an attribute for each value", "scale")


def _note(context: "Context", kind: str | None) -> str:
    """How the file was read for this kind, which a bare count does not carry."""
    from tca_asp.concepts.scaled import scaled_for
    from tca_asp.data.kinds import Kind

    return scaled_for(context, Kind(kind or Kind.OE))[0].note


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        client = optional_module("distributed", "dask").Client(address, timeout=5)
    except TcaError:
        raise
    except (OSError, ValueError) as error:
        raise TcaError(f"--scheduler {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)


@command(
    "lattice",
    Subject.CONCEPTS,
    "lattice example:mixed",
    "lattice example:mixed --highlight 'd -> b, not c' -o mixed.svg",
    "lattice example:mixed --no-legend --black-and-white --captions -o mixed.tex",
    "lattice example:weather --top 12 -o weather.html",
)
@options.file
@options.count
@options.query
@options.names(
    "--around", options.LITERALS, "Only the concept of these attributes, and its neighbours."
)
@options.flag("--stability", "Also give each concept's stability.")
@options.option("--labels", "reduced|full|counts|support", "What the nodes show.", Section.PICTURES)
@options.option(
    "--highlight", "'a -> b'", "Show why this implication holds or fails.", Section.PICTURES
)
@options.option(
    "--layout", "additive|layered|SAVED.json", "Where the nodes stand.", Section.PICTURES
)
@options.flag(
    "--captions", "Write C1, C2, ... at the nodes, as the listing numbers them.", Section.PICTURES
)
@options.flag("--no-legend", "Leave out the legend.", Section.PICTURES)
@options.flag("--black-and-white", "Draw without colour.", Section.PICTURES)
@options.result(*_PICTURES, notated=("text", "latex", *_PICTURES))
@options.context
def lattice(job: Job, kind: str | None, count: bool, **query: Any) -> int:
    """Order the concepts, or draw their line diagram."""
    format = job.format(_PICTURES)
    if count:
        idle.refuse("a count", "by", "around", "stability", *_PICTURE_OPTIONS)
    elif format in _PICTURES:
        idle.refuse("a picture", "stability")
    else:
        idle.refuse("a listing; for a picture add -o FILE.svg", *_PICTURE_OPTIONS)
    if format == "graphml" or (format == "dot" and query["highlight"] is None):
        idle.refuse(f"{format} that has no colours", "black_and_white")
    if query["around"] is not None:
        idle.refuse("the neighbourhood of --around", "limit", "engine", "jobs")
    _refuse_scale(kind)
    context, query["timeout"] = job.context(), job.timeout
    look = {name: value for name in _PICTURE_OPTIONS if (value := query.pop(name))}
    if count:
        del query["around"], query["stability"]
        return job.show_count(
            lambda: tca.count_concepts(context, kind, **query),
            lambda: _note(context, kind),
            query["limit"],
        )
    if format not in _PICTURES:
        return job.show(tca.build_lattice(context, kind, cap=LISTING, **query))
    from tca_asp.diagram.pictures import drawable_lattice

    if format in ("png", "pdf") and not job.output:
        raise TcaError(f"{format} output needs -o FILE")
    ordered = drawable_lattice(context, kind, format, query)
    legend = not look.pop("no_legend", False)
    look["title"] = job.name
    picture = tca.draw(ordered, legend=legend, notation=job.notation, timeout=job.timeout, **look)
    if job.output:
        picture.save(job.output, format)
    else:
        with job.opened(format) as file:
            file.write(picture.text(format))
    job.say(*picture.notes)
    return job.finish(picture.lattice)


@command("facts", Subject.ASP, "facts example:mixed -o mixed.lp", "facts example:cars --kind table")
@options.file
@options.kind("Only the facts for one kind: oe, ae, classical, merged, central or table.")
@options.beta
@options.relation
@options.output
@options.context
def facts(job: Job, kind: str | None, beta: str, relation: Any) -> int:
    """Print FILE as ASP facts for plain clingo."""
    job.writes_only("lp")
    if kind == "table":
        idle.refuse("the facts of a table", "scale")
    elif kind is not None:
        idle.refuse("the facts of a context", "beta", "relation")
    _refuse_scale(kind)
    data: Data
    if relation:
        data = table_for_relation(job, job.opened_file())
    else:
        data = job.table() if kind == "table" else job.context()
    text = tca.to_facts(data, kind, beta=beta, relation=relation)
    job.say((relation.prepared(data) if relation else data).note)
    with job.opened("facts") as file:
        file.write(text)
    return DONE
