"""Contexts: objects that have or lack attributes, and the theory's operators on them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NoReturn

import numpy as np

from tca_asp.base import limits
from tca_asp.base.display import Displayed
from tca_asp.base.errors import TcaError, counted
from tca_asp.base.message import Message
from tca_asp.base.results import freeze
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import Flags, Ints, from_ints, mask_of, unpack
from tca_asp.bits.sparse import Matrix, Sparse, are_equal
from tca_asp.data import crosses
from tca_asp.data.crosses import Crosses
from tca_asp.data.kinds import Kind, lattice_kind, signed
from tca_asp.data.scaling import as_attributes
from tca_asp.data.table import DecisionTable
from tca_asp.names.names import NameList, Signed
from tca_asp.names.orders import Orders
from tca_asp.names.statements import Names
from tca_asp.schema.columns import Role
from tca_asp.schema.options import Choices, Cuts, given

Literals = NameList | Signed
"""Names of which some may be negated, as in `a, not b`."""

_ALWAYS_DENSE = 1_000_000
"""An array of so many cells costs nothing, and its operators are the quickest."""
_CELLS_FOR_A_CROSS = 12
"""A cross takes about as many bytes as so many cells, by the time that it has been looked up."""


class Context(Displayed):
    """A formal context: each object has an attribute, lacks it, or the cell is unknown.

    A context cannot be changed. Two are equal if their names, cells and decisions are.

    Args:
        data: A two-dimensional array, a sparse matrix, a data frame, a mapping of columns, or a
            list or mapping of each object's set of attributes.
        objects, attributes: Names for the rows and the columns.
        decision: The columns that are decisions.
        scale: How a many-valued column becomes attributes. With `nominal` (the default) it gives
            `column=value` for each value, but a yes/no column stays one attribute; `values` splits
            that too; `ordinal` gives `n>=3`, and `interordinal` also `n<=3`.
        id, ignore, only, categories, order, missing, na, decimal, dates, discretize, cuts: As for
            `DecisionTable`.

    >>> birds = Context([[1, 0], [1, None]], ["duck", "dodo"], ["flies", "extinct"])
    >>> birds.lacks.tolist()
    [[False, True], [False, False]]
    >>> Context({"duck": {"bird", "swims"}, "otter": {"swims"}}).attributes
    ('bird', 'swims')
    """

    crosses: Crosses

    def __init__(
        self,
        data: Any,
        objects: Sequence[str] | None = None,
        attributes: Sequence[str] | None = None,
        *,
        decision: NameList | None = None,
        scale: str | None = None,
        id: str | None = None,
        ignore: NameList | None = None,
        only: NameList | None = None,
        categories: NameList | None = None,
        order: Orders | None = None,
        missing: str | None = None,
        na: Sequence[str] | None = None,
        decimal: str | None = None,
        dates: str | None = None,
        discretize: str | None = None,
        cuts: Cuts | None = None,
    ) -> None:
        choices = given(Choices, locals())
        vars(self)["crosses"] = crosses.of_data(data, objects, attributes, choices)

    @classmethod
    def of(cls, content: Crosses) -> "Context":
        context = cls.__new__(cls)
        vars(context)["crosses"] = content
        return context

    @classmethod
    def from_flags(
        cls,
        objects: Iterable[str] | None,
        attributes: Iterable[str] | None,
        has: Flags,
        unknown: Flags | None = None,
        decisions: Flags | None = None,
    ) -> "Context":
        """A context with copies of exactly these cells."""
        content = crosses.of_cells(
            objects, attributes, has.copy(), None if unknown is None else unknown.copy()
        )
        return cls.of(
            content if decisions is None else replace(content, decisions=decisions.copy())
        )

    @property
    def objects(self) -> tuple[str, ...]:
        return self.crosses.objects

    @property
    def attributes(self) -> tuple[str, ...]:
        return self.crosses.attributes

    @property
    def columns(self) -> tuple[str, ...]:
        """For each attribute, the column that it was scaled from, or else its own name."""
        return self.crosses.columns

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.objects), len(self.attributes)

    @property
    def has(self) -> Flags:
        """For each object and attribute, whether the object has it."""
        return self.crosses.has

    @property
    def lacks(self) -> Flags:
        return _frozen(~self.has if self.crosses.unknown is None else ~(self.has | self.unknown))

    @cached_property
    def unknown(self) -> Flags:
        cells = self.crosses.unknown
        return _frozen(np.zeros(self.has.shape, bool)) if cells is None else cells

    @property
    def decisions(self) -> Flags:
        """For each attribute, whether it is a decision."""
        return self.crosses.decisions

    @property
    def note(self) -> Message:
        """One line on how the data was understood."""
        return Message.joined("; ", self.crosses.notes)

    def intent(self, objects: Literals, kind: Kind | str = Kind.OE) -> Signed | tuple[str, ...]:
        """What the objects all have and all lack.

        For the `classical` kind, only what they have. For `ae`, what the positive objects all have
        and the negated ones all lack.

        >>> from tca_asp import read_context
        >>> read_context("example:mixed").intent("1, 2")
        Signed(positive=('b',), negative=('a', 'c'))
        """
        kind = lattice_kind(kind)
        extent = mask_of(self.extent_items(objects, kind))
        return _side(self.attributes, kind.intent_parts, self._derivation(kind).intent(extent))

    def extent(self, attributes: Literals, kind: Kind | str = Kind.OE) -> Signed | tuple[str, ...]:
        """The objects that have the positive attributes and lack the negated ones.

        For the `ae` kind, those that have all the attributes and those that lack them all.

        >>> from tca_asp import read_context
        >>> mixed = read_context("example:mixed")
        >>> mixed.extent("b, not d"), mixed.extent("b", "ae")
        (('2',), Signed(positive=('1', '2'), negative=('3', '4')))
        """
        kind = lattice_kind(kind)
        intent = mask_of(self.intent_items(attributes, kind))
        return _side(self.objects, kind.extent_parts, self._derivation(kind).extent(intent))

    def close_objects(
        self, objects: Literals, kind: Kind | str = Kind.OE
    ) -> Signed | tuple[str, ...]:
        """The smallest extent of a `kind` that holds the `objects`.

        >>> from tca_asp import read_context
        >>> read_context("example:mixed").close_objects("1, 3")
        ('1', '2', '3')
        """
        kind = lattice_kind(kind)
        derivation = self._derivation(kind)
        closed = derivation.extent(derivation.intent(mask_of(self.extent_items(objects, kind))))
        return _side(self.objects, kind.extent_parts, closed)

    def close_attributes(
        self, attributes: Literals, kind: Kind | str = Kind.OE
    ) -> Signed | tuple[str, ...]:
        """The smallest intent of a `kind` that holds the `attributes`: all that they imply.

        >>> from tca_asp import read_context
        >>> print(read_context("example:mixed").close_attributes("d"))
        b, d, not a, not c
        """
        kind = lattice_kind(kind)
        derivation = self._derivation(kind)
        closed = derivation.intent(derivation.extent(mask_of(self.intent_items(attributes, kind))))
        return _side(self.attributes, kind.intent_parts, closed)

    def select(
        self, objects: NameList | None = None, attributes: NameList | None = None
    ) -> "Context":
        """The context of some `objects` and `attributes`, in the order given; by default all.

        >>> from tca_asp import read_context
        >>> read_context("example:mixed").select("1, 4", "d, a").has.tolist()
        [[True, False], [False, True]]
        """
        rows = None if objects is None else self.object_names.select(objects)
        columns = None if attributes is None else self.attribute_names.select(attributes)
        return self.take(rows, columns)

    def take(
        self, rows: Sequence[int] | None = None, columns: Sequence[int] | None = None
    ) -> "Context":
        """As `select`, by positions."""
        chosen = (
            np.arange(count) if positions is None else np.array(positions, int)
            for positions, count in zip((rows, columns), self.shape)
        )
        return Context.of(self.crosses.take(*chosen))

    def transpose(self) -> "Context":
        """The context with objects and attributes exchanged, and no decisions."""
        unknown = None if self.crosses.unknown is None else self.unknown.T
        content = crosses.of_cells(self.attributes, self.objects, self.crosses.cells.T, unknown)
        return Context.of(replace(content, notes=self.crosses.notes))

    def complement(self) -> "Context":
        """The context in which each object has what it lacked. Unknown cells stay unknown."""
        return Context.of(replace(self.crosses, cells=self.lacks, scaling=None))

    def incidence(self, kind: Kind) -> Flags:
        """The matrix whose closed sets are a kind's concepts: extents' items by intents' items."""
        if kind is Kind.OE:
            return np.hstack([self.has, self.lacks])
        if kind is Kind.AE:
            return np.vstack([self.has, self.lacks])
        if kind is Kind.MERGED:
            # The contrary attributes follow from the extent and do not narrow it.
            matrix = self.incidence(Kind.AE)
            return np.hstack([matrix, np.ones_like(matrix)])
        return self.has

    def stored_incidence(self, kind: Kind) -> Matrix:
        """`incidence`, left sparse if the context is and the kind needs only its crosses."""
        if kind is Kind.CLASSICAL and self.is_sparse:
            return self.crosses.cells
        return self.incidence(kind)

    @property
    def is_sparse(self) -> bool:
        """Whether it is large, and stored as crosses that take less room than its cells would."""
        cells = self.crosses.cells
        if not isinstance(cells, Sparse) or cells.size <= _ALWAYS_DENSE:
            return False
        return len(cells.columns) * _CELLS_FOR_A_CROSS < cells.size or cells.size > limits.CELLS

    def _derivation(self, kind: Kind) -> Derivation:
        kept: dict[Kind, Derivation] = vars(self).setdefault("_derivations", {})
        if kind not in kept:
            kept[kind] = Derivation(self.stored_incidence(kind))
        return kept[kind]

    def extent_items(self, objects: Literals | None, kind: Kind) -> list[int]:
        """The positions in an extent of some objects; the negated ones come after all others."""
        return _items(self.object_names, objects, kind, kind.extent_parts, Kind.AE)

    def intent_items(self, attributes: Literals | None, kind: Kind) -> list[int]:
        return _items(self.attribute_names, attributes, kind, kind.intent_parts, Kind.OE)

    @cached_property
    def object_names(self) -> Names:
        return Names(self.objects, "object")

    @cached_property
    def attribute_names(self) -> Names:
        scaling = self.crosses.scaling
        absent = scaling.settled.schema.absences((Role.NAMES, Role.LEFT_OUT)) if scaling else {}
        columns = [*scaling.settled.conditions, *scaling.settled.decisions] if scaling else []
        return Names(self.attributes, "attribute", absent, partial(as_attributes, columns=columns))

    def count_unknown(self) -> Ints:
        """The number of unknown cells of each attribute."""
        if self.crosses.unknown is None:
            return np.zeros(len(self.attributes), int)
        counts: Ints = np.count_nonzero(self.unknown, axis=0)
        return counts

    def to_table(self) -> DecisionTable:
        """The decision table that was scaled to this context, else the one of its crosses."""
        if (scaling := self.crosses.scaling) is None:
            return DecisionTable.from_sheet(self.crosses.to_sheet(), Choices())
        return DecisionTable.from_sheet(scaling.sheet, replace(scaling.choices, scale=None))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Context):
            return NotImplemented
        return (
            (self.objects, self.attributes) == (other.objects, other.attributes)
            and np.array_equal(self.decisions, other.decisions)
            and are_equal(self.crosses.cells, other.crosses.cells)
            and np.array_equal(self.count_unknown(), other.count_unknown())
            and (not self.count_unknown().any() or np.array_equal(self.unknown, other.unknown))
        )

    def __hash__(self) -> int:
        return hash((self.objects, self.attributes))

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"a Context cannot be changed, so neither can its {name}")

    __delattr__ = __setattr__

    def __getstate__(self) -> dict[str, Any]:
        return {"crosses": self.crosses}

    def __len__(self) -> int:
        return len(self.objects)

    def __repr__(self) -> str:
        return f"<Context: {counted(len(self), 'object')}, {counted(self.shape[1], 'attribute')}>"


def _frozen(flags: Flags) -> Flags:
    freeze([flags])
    return flags


def _items(
    names: Names, chosen: Literals | None, kind: Kind, parts: tuple[str, ...], negating: Kind
) -> list[int]:
    positive, negative = names.signed(chosen)
    if negative and len(parts) == 1:
        raise TcaError(
            Message("{} concepts have no negated {}s; use {kind:{}}", kind, names.what, negating)
        )
    return positive + [len(names.names) + at for at in negative]


def _side(names: tuple[str, ...], parts: tuple[str, ...], items: int) -> Signed | tuple[str, ...]:
    count = len(parts) * len(names)
    side = signed(names, unpack(from_ints([items], count), count)[0])
    return side if len(parts) == 2 else side.positive


Data = Context | DecisionTable


def as_context(data: Data) -> Context:
    data = checked(data)
    return data if isinstance(data, Context) else Context.of(crosses.of_table(data))


def as_table(data: Data) -> DecisionTable:
    data = checked(data)
    return data.to_table() if isinstance(data, Context) else data


def with_decisions(data: Data) -> Context:
    """The data as a context that has decisions; if none are marked, those of its table."""
    context = as_context(data)
    return context if context.decisions.any() else as_context(as_table(data))


def checked(data: object) -> Data:
    if not isinstance(data, Context | DecisionTable):
        raise TcaError(
            f"expected a Context or a DecisionTable, not {type(data).__name__}; "
            "make one with read_context, read_table, Context or DecisionTable"
        )
    return data
