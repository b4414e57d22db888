"""The criterion that a user gives as a Python function."""

import math
import random
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError
from tca_asp.base.message import Message
from tca_asp.bits.sets import members
from tca_asp.data.context import Data
from tca_asp.names.names import named
from tca_asp.reducts.criteria.criterion import OpaqueCriterion
from tca_asp.reducts.items import column_names, on_columns

Function = Callable[[Any], object]
"""From a table or a context on some of its columns, to the value that a reduct must keep."""

_ALWAYS_PROBED, _EARLY_PROBES, _PROBED_ONE_IN = 32, 4, 16
"""A function that is said to be monotone is tried on that after its first answers, and then seldom."""
_ROUNDING = 1e-12
"""Floats that differ by less are equal, since sums in another order round differently."""


class NothingToKeep(TcaError):
    """The function says that not even all the columns will do."""


class SameValue(OpaqueCriterion):
    def __init__(self, function: Function, data: Data, deadline: Deadline, monotone: bool) -> None:
        self._function, self._data, self._names = function, data, column_names(data).names
        super().__init__(len(self._names), monotone=monotone)
        self._target = self._value(self.everything)
        if self._target is None:
            raise TcaError(Message("{preserve} returns None; it must return the value to keep"))
        if isinstance(self._target, bool | np.bool_) and not self._target:
            raise NothingToKeep(
                Message("{preserve} is False for all the columns, so there is nothing to keep")
            )
        if not same(self._value(self.everything), self._target):
            raise TcaError(
                Message(
                    "{preserve} gave two unequal values (of type {}) for the same columns; return "
                    "numbers, text, arrays or collections of those",
                    type(self._target).__name__,
                )
            )
        self._kept = {self.everything: True}
        self._chance, self._answers = random.Random(0), 0

    def test(self, columns: int, deadline: Deadline) -> bool:
        passes = self._keeps(columns)
        self._answers += 1
        if self.monotone and (
            self._answers <= _ALWAYS_PROBED or not self._answers % _PROBED_ONE_IN
        ):
            for _ in range(_EARLY_PROBES if self._answers <= _ALWAYS_PROBED else 1):
                deadline.check()
                self._probe(columns, passes)
        return passes

    def _probe(self, columns: int, passes: bool) -> None:
        """Try a superset of a set that passes, or a subset of one that fails."""
        free = list(members(self.everything & ~columns if passes else columns))
        if not free:
            return
        count = self._chance.randint(1, len(free))
        other = columns ^ sum(1 << column for column in self._chance.sample(free, count))
        if self._keeps(other) != passes:
            fewer, more = (", ".join(named(self._names, each)) for each in sorted([columns, other]))
            raise TcaError(
                Message(
                    "{monotone:True} does not hold: {} keeps the value, but {} does not",
                    f"{{{fewer}}}",
                    f"{{{more}}}",
                )
            )

    def _keeps(self, columns: int) -> bool:
        if columns not in self._kept:
            self._kept[columns] = same(self._value(columns), self._target)
        return self._kept[columns]

    def _value(self, columns: int) -> object:
        part = on_columns(self._data, list(members(columns)))
        try:
            return self._function(part)
        except Exception as error:
            given = ", ".join(named(self._names, columns)) or "none, which can be a reduct too"
            error.add_note(f"The columns that the criterion was given: {given}")
            raise


def same(value: Any, other: Any) -> bool:
    """Equality that also suits floats, arrays and frames, and collections of those."""
    if value is other:
        return True
    is_rounded = isinstance(value, float | np.floating) or isinstance(other, float | np.floating)
    if is_rounded and isinstance(value, Real) and isinstance(other, Real):
        both_undefined = math.isnan(value) and math.isnan(other)
        return both_undefined or math.isclose(value, other, rel_tol=_ROUNDING, abs_tol=_ROUNDING)
    if isinstance(value, Mapping) and isinstance(other, Mapping):
        return value.keys() == other.keys() and all(same(value[key], other[key]) for key in value)
    if isinstance(value, list | tuple) and isinstance(other, list | tuple):
        return len(value) == len(other) and all(map(same, value, other))
    if hasattr(value, "__array__") and hasattr(other, "__array__"):
        labels = all(
            same(list(getattr(value, axis, ())), list(getattr(other, axis, ())))
            for axis in ("index", "columns")
        )
        return labels and _same_arrays(np.asarray(value), np.asarray(other))
    equal = value == other
    return isinstance(equal, bool | np.bool_) and bool(equal)


def _same_arrays(array: Any, other: Any) -> bool:
    if array.shape != other.shape:
        return False
    if array.dtype.kind == "f" and other.dtype.kind == "f":
        return np.allclose(array, other, _ROUNDING, _ROUNDING, equal_nan=True)
    if array.dtype == object:
        return same(array.tolist(), other.tolist())
    return np.array_equal(array, other)
