"""Finds association rules by rising length of premise, with no lattice.

Each premise is counted with all wanted conclusions at once. It also hands on, for each conclusion, the best
confidence of itself and its parts, which a longer premise must beat. Those are floats, and still
compare exactly: different fractions of up to 2 ** 26 objects never round to the same one.

The levels are those of Agrawal and Srikant's Apriori, and beating the parts is Bayardo, Agrawal and
Gunopulos's improvement (both cited from memory). `find_associations` has an example.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TooLarge
from tca_asp.base.listing import Batch, Collector
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags, Floats, Ints, chunks
from tca_asp.bits.sparse import Sparse
from tca_asp.data.context import Context
from tca_asp.implications.tally import Tally

_MOST_CANDIDATES = 2_000_000_000
"""Rules to try for one length of premise. So many take minutes."""
_BYTES_FOR_A_CONCLUSION = 16
"""What a level keeps of each: its number, a confidence, and perhaps its number as an extension."""


class RuleBounds(NamedTuple):
    negation: bool
    max_premise: int
    min_support: int
    min_confidence: Fraction
    keep_pointless: bool
    concluded: Flags
    """For each attribute, whether a rule may conclude it or its negation."""


class Level(NamedTuple):
    """The premises of one length that may be part of a longer one, in lexicographic order."""

    premises: Ints
    keys: Ints
    """Each premise as one number: the place of all but its last literal, and that literal."""
    sizes: Ints
    """The number of objects that satisfy each."""
    frequent: Sparse
    """By premise, the conclusions with enough support. No other has it with a longer premise."""
    best: Floats
    """For each of those, the highest confidence of the premise or a part of it."""
    extensions: Sparse
    """By premise, the later literals that it may go on with."""

    def best_of(self, places: Ints) -> Floats:
        """`best` for some premises and all conclusions."""
        best, lengths = np.zeros((len(places), self.frequent.width)), self.frequent.lengths[places]
        crosses = self.frequent.crosses_of(places)
        rows = np.repeat(np.arange(len(places)), lengths)
        best[rows, self.frequent.columns[crosses]] = self.best[crosses]
        return best


@dataclass
class AssociationSearch:
    """A batch has premises, conclusions, and the supports of the rules, premises and conclusions.

    In a batch, a literal is an attribute's position, and its negation comes after all of those.
    """

    context: Context
    bounds: RuleBounds
    deadline: Deadline
    ways_out: str
    patient: bool
    """Start even a search that will take long."""

    def __post_init__(self) -> None:
        everything, width = Tally.of(self.context), self.context.shape[1]
        columns = _column_numbers(self.context)
        usable = everything.totals >= self.bounds.min_support
        if not self.bounds.negation:
            usable[width:] = False
        elif not self.bounds.keep_pointless:
            usable[width:] &= ~_negation_is_another_value(self.context, columns)
        self._literals = np.flatnonzero(usable).astype(np.int32)
        self._tally = everything.keeping(self._literals)
        self._columns = np.tile(columns, 2)[self._literals]
        self._positive = self._literals < width
        self._conclusions = np.flatnonzero(np.tile(self.bounds.concluded, 2)[self._literals])
        self._in_premises = np.ones(len(self._literals), bool)
        about = np.unique(self._columns[self._conclusions])
        if len(about) == 1 and not self.bounds.keep_pointless:
            self._in_premises = self._columns != about[0]
        self._levels: list[Level] = []

    def batches(self) -> Iterator[Batch]:
        if not len(self._conclusions):
            return
        nothing, sizes = np.zeros((1, 0), np.int32), np.array([len(self.context)])
        counts = self._tally.totals[None]
        everything = Sparse.of(np.ones((1, len(self._conclusions)), bool))
        extensions = Sparse.of(self._extensions(nothing, sizes, counts))
        shares = self._tally.totals[self._conclusions] / len(self.context)
        self._levels = [Level(nothing, np.zeros(1, int), sizes, everything, shares, extensions)]
        for length in range(1, self.bounds.max_premise + 1):
            if not len(self._levels[-1].extensions.columns):
                return
            yield from self._next_level(length)

    def _next_level(self, length: int) -> Iterator[Batch]:
        width, count = len(self._literals), len(self._levels[-1].extensions.columns)
        wanted = self._conclusions
        template = "{:,} premises of length {} with {:,} conclusions are too many to try; {}"
        refusal = TooLarge(Message(template, count, length, len(wanted), self.ways_out))
        is_last = length == self.bounds.max_premise
        room = limits.RESULT_BYTES // _BYTES_FOR_A_CONCLUSION
        too_slow = (
            count * (len(wanted) if is_last else width) > _MOST_CANDIDATES and not self.patient
        )
        # Nearly every negation is frequent beside nearly every premise, so those can be foreseen.
        if too_slow or (not is_last and count * np.count_nonzero(~self._positive[wanted]) > room):
            raise refusal
        growing = GrowingLevel(length, len(wanted), width)
        for parent, premises, tally, to_beat in self._candidates(length):
            last = premises[:, -1]
            sizes = tally.totals[last]
            if is_last and len(wanted) < len(last):  # Counting from the smaller side is quicker.
                counts = tally.joint(wanted).T[last]
            else:
                with_all = tally.joint(last)
                counts = with_all if len(wanted) == width else with_all[:, wanted]
            confidences = counts / sizes[:, None]
            yield self._rules(premises, sizes, counts, confidences > to_beat)
            if is_last:
                continue
            keys = parent * width + last.astype(np.int64)
            frequent, best = counts >= self.bounds.min_support, np.maximum(confidences, to_beat)
            onward = self._extensions(premises, sizes, with_all)
            onward[~frequent.any(axis=1)] = False  # No wanted conclusion is within reach.
            growing.add(premises, keys, sizes, frequent, best, onward)
            if growing.conclusions > room:
                raise refusal
        if not is_last:
            self._levels.append(growing.level())

    def _candidates(self, length: int) -> Iterator[tuple[int, Ints, Tally, Floats]]:
        """Premises that differ only in the last literal: the place of the rest, the premises, the
        tally within the rest, and for each conclusion the confidences that they must beat."""
        shorter = self._levels[-1]
        for parent, added in enumerate(shorter.extensions):
            if not len(added):
                continue
            start = shorter.premises[parent]
            tally = self._tally.within(start)
            for part in chunks(len(added), len(self._literals)):
                self.deadline.check(
                    f"premises of {length}: {parent:,} of {len(shorter.keys):,} extended"
                )
                last = added[part]
                premises = np.column_stack([np.tile(start, (len(last), 1)), last])
                if self.bounds.keep_pointless:
                    yield parent, premises, tally, np.zeros(1)
                    continue
                parts = self._places_of_parts(premises)
                # A literal that excludes nobody is idle here, and in every longer premise.
                narrowing = (parts >= 0) & (shorter.sizes[parts] > tally.totals[last])
                useful = np.flatnonzero(narrowing.all(axis=0))
                useful = useful[~self._spell_out_a_value(premises[useful], tally)]
                if not len(useful):
                    continue
                premises, parts = premises[useful], parts[:, useful]
                to_beat = shorter.best_of(np.array([parent]))
                for places in parts[:-1]:  # The last part is the parent.
                    to_beat = np.maximum(to_beat, shorter.best_of(places))
                yield parent, premises, tally, to_beat

    def _places_of_parts(self, premises: Ints) -> Ints:
        """For each literal left out and each premise, the place of the rest in its level, or -1."""
        length = premises.shape[1]
        rests = np.stack([np.delete(premises, at, axis=1) for at in range(length)])
        places = np.zeros(rests.shape[:2], np.int64)
        for at, level in enumerate(self._levels[1:]):
            keys = places * len(self._literals) + rests[:, :, at]
            places = level.keys.searchsorted(keys)
            places[level.keys.take(places, mode="clip") != keys] = -1
        return places

    def _spell_out_a_value(self, premises: Ints, tally: Tally) -> Flags:
        """Whether several literals of one column only say what one of its attributes says."""
        columns = self._columns[premises]
        found: Flags = (columns == columns[:, :1]).all(axis=1) & (premises.shape[1] > 1)
        if not found.any():
            return found
        for at, counts in zip(np.flatnonzero(found), tally.joint(premises[found, -1])):
            values = self._positive & (self._columns == columns[at, 0])
            size = counts[premises[at, 0]]
            found[at] = (values & (counts == size) & (self._tally.totals == size)).any()
        return found

    def _extensions(self, premises: Ints, sizes: Ints, counts: Ints) -> Flags:
        later = np.arange(len(self._literals)) > premises.max(axis=1, initial=-1)[:, None]
        allowed: Flags = later & self._in_premises & (counts >= self.bounds.min_support)
        return allowed if self.bounds.keep_pointless else allowed & (counts < sizes[:, None])

    def _rules(self, premises: Ints, sizes: Ints, counts: Ints, improving: Flags) -> Batch:
        top, bottom = self.bounds.min_confidence.as_integer_ratio()
        confident = np.array([-(-size * top // bottom) for size in sizes.tolist()], np.int64)
        wanted = improving & (counts >= np.maximum(confident, self.bounds.min_support)[:, None])
        for literals in premises.T:
            if self.bounds.keep_pointless:
                wanted &= literals[:, None] != self._conclusions
            else:
                wanted &= self._columns[literals, None] != self._columns[self._conclusions]
        which, places = np.nonzero(wanted)
        conclusions = self._conclusions[places]
        return (
            self._literals[premises][which],
            self._literals[conclusions],
            counts[wanted],
            sizes[which],
            self._tally.totals[conclusions],
        )


def _column_numbers(context: Context) -> Ints:
    """For each attribute, a number that it shares with those scaled from the same column."""
    first: dict[str, int] = {}
    pairs = enumerate(zip(context.attributes, context.columns))
    numbers = [
        at if name == column else first.setdefault(column, at) for at, (name, column) in pairs
    ]
    return np.array(numbers, int)


def _negation_is_another_value(context: Context, columns: Ints) -> Flags:
    """For each attribute, whether just those lack it who have some other one of its column."""
    found = np.zeros(len(columns), bool)
    for column in np.flatnonzero(np.bincount(columns) > 1):
        attributes = np.flatnonzero(columns == column)
        has, unknown = context.has[:, attributes].T, context.unknown[:, attributes].T
        values = {holders.tobytes() for holders in has}
        found[attributes] = [lacking.tobytes() in values for lacking in ~(has | unknown)]
    return found


class GrowingLevel:
    """A level's rows, as they are found."""

    def __init__(self, length: int, conclusions: int, literals: int) -> None:
        self._premises, self._keys = Collector(np.int32, length), Collector(np.int64)
        self._sizes, self._best = Collector(np.int64), Collector(np.float64)
        self._frequent, self._extensions = _GrowingSparse(conclusions), _GrowingSparse(literals)
        self.conclusions = 0

    def add(
        self, premises: Ints, keys: Ints, sizes: Ints, frequent: Flags, best: Floats, onward: Flags
    ) -> None:
        self._premises.add(premises)
        self._keys.add(keys)
        self._sizes.add(sizes)
        self._frequent.add(frequent)
        self._best.add(best[frequent])
        self._extensions.add(onward)
        self.conclusions += int(max(np.count_nonzero(frequent), np.count_nonzero(onward)))

    def level(self) -> Level:
        return Level(
            self._premises.array(),
            self._keys.array(),
            self._sizes.array(),
            self._frequent.sparse(),
            self._best.array(),
            self._extensions.sparse(),
        )


class _GrowingSparse:
    def __init__(self, width: int) -> None:
        self._width, self._lengths, self._columns = width, Collector(np.int64), Collector(np.int32)

    def add(self, rows: Flags) -> None:
        crosses = Sparse.of(rows)
        self._lengths.add(crosses.lengths)
        self._columns.add(crosses.columns)

    def sparse(self) -> Sparse:
        starts = np.append(0, np.cumsum(self._lengths.array()))
        return Sparse(starts, self._columns.array(), self._width)
