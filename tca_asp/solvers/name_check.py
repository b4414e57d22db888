"""Finds the constants in a program that are meant as names of the context, and match none.

clingo would accept them and give another answer. Names flow from the vocabulary's predicates through
variables into the user's own, and so do the user's constants; a fault is where the two meet.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from tca_asp.names.statements import Names
from tca_asp.solvers.plain_data import Constant, Constants, Fault, Outline, Place, Variable


def check_names(outline: Outline, vocabulary: Mapping[str, Sequence[Names | None]]) -> None:
    """`vocabulary` has the sort of name that each argument of a predicate takes, if any."""
    flow = _Flow(outline, vocabulary)
    for place, sort in flow.fixed.items():
        _require_names(outline.given.get(place, {}), [sort])
    for place, constants in outline.asked.items():
        unheard = {each: line for each, line in constants.items() if each not in flow.values[place]}
        _require_names(unheard, flow.sorts[place])
    for variable in outline.variables:
        sorts, values = flow.reaching(variable)
        for place in variable.derived_at & flow.fixed.keys():
            _require_names(values, [flow.fixed[place]])
        if sorts and not values:
            _require_names(variable.compared_with, sorts)
            for place in sorted(variable.bound_at | variable.tested_at):
                _require_names(flow.slips(place, sorts), sorts)
        for tested in sorted(filter(flow.holds_only_names, variable.tested_at)) if values else ():
            for place in sorted(variable.bound_at):
                _require_names(flow.slips(place, flow.sorts[tested]), flow.sorts[tested])


def sorts_of(
    outline: Outline, vocabulary: Mapping[str, Sequence[Names | None]]
) -> Callable[[str], set[Names]]:
    """For each unary predicate, the sorts of names that it can hold."""
    flow = _Flow(outline, vocabulary)
    return lambda predicate: flow.sorts[Place((predicate, 1), 0)]


class _Flow:
    """For each place, the sorts of names and the user's constants that can reach it."""

    def __init__(self, outline: Outline, vocabulary: Mapping[str, Sequence[Names | None]]) -> None:
        self.fixed = {
            Place((predicate, len(sorts)), position): sort
            for predicate, sorts in vocabulary.items()
            for position, sort in enumerate(sorts)
            if sort is not None
        }
        self.sorts: dict[Place, set[Names]] = defaultdict(set)
        self.values: dict[Place, Constants] = defaultdict(dict)
        for place, sort in self.fixed.items():
            self.sorts[place].add(sort)
        for place in outline.given.keys() - self.fixed.keys():
            self.values[place].update(outline.given[place])
        while any([self._passes_on(variable) for variable in outline.variables]):  # noqa: C419
            pass

    def reaching(self, variable: Variable) -> tuple[set[Names], Constants]:
        """What a variable can stand for. One that the vocabulary binds stands only for names."""
        if not variable.bound_at:
            return set(), variable.compared_with
        sorts: set[Names] = set()
        values: Constants = {}
        for place in variable.bound_at & self.fixed.keys() or variable.bound_at:
            sorts |= self.sorts[place]
            values |= self.values[place]
        return sorts, {} if any(map(self.holds_only_names, variable.bound_at)) else values

    def holds_only_names(self, place: Place) -> bool:
        return bool(self.sorts[place]) and not self.values[place]

    def slips(self, place: Place, sorts: Collection[Names]) -> Constants:
        """The constants at a place that names are joined with, except those that seem deliberate.

        Beside real names, a place may hold those of the other sort, and constants that look like none.
        """
        values = self.values[place]
        if not self.sorts[place] and not any(_is_name(each, sorts) for each in values):
            return values
        every = set(self.fixed.values())

        def is_deliberate(constant: Constant) -> bool:
            if constant.is_string:
                return _is_name(constant, every)
            return not any(sort.has_handle(constant.text) for sort in sorts)

        return {each: line for each, line in values.items() if not is_deliberate(each)}

    def _passes_on(self, variable: Variable) -> bool:
        """Carry what reaches a variable into the head. True if that is anything new."""
        sorts, values = self.reaching(variable)
        grown = False
        for place in variable.derived_at - self.fixed.keys():
            grown |= not (sorts <= self.sorts[place] and values.keys() <= self.values[place].keys())
            self.sorts[place] |= sorts
            self.values[place] = values | self.values[place]
        return grown


def _is_name(constant: Constant, sorts: Collection[Names]) -> bool:
    return constant.is_string and any(sort.has_handle(constant.text) for sort in sorts)


def _require_names(constants: Constants, sorts: Collection[Names]) -> None:
    for constant, line in constants.items() if sorts else ():
        if _is_name(constant, sorts):
            continue
        if constant.is_string:
            raise Fault(
                min(sorts, key=lambda sort: sort.what).not_found(constant.text).message, line
            )
        raise Fault(f'names are strings: write "{constant.text}", not {constant.text}', line)
