"""Runs a program that derives `discerns/2`, and reads the clauses. It runs in the worker."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import clingo
from clingo._internal import _ffi, _lib

from tca_asp.solvers.asp import Messages, ground_with
from tca_asp.solvers.plain_data import NO_ANSWER_SET, Derived

_symbol: Callable[[int], clingo.Symbol] = clingo.Symbol
_SHOWN = "#show discerns/2. #project discerns/2."


def derive(facts: str, user: str, columns: Sequence[str], named: bool) -> Derived:
    """Column `c` is the term `columns[c]`. With `named`, each clause comes with its term."""
    bits = {clingo.parse_term(term)._rep: 1 << at for at, term in enumerate(columns)}
    with Messages() as messages:
        control = clingo.Control(["2", "--project=project"], messages.add, message_limit=10_000)
        control.add("base", [], facts + _SHOWN)
        ground_with(control, user)
    control.configuration.solve.opt_mode = "ignore"  # type: ignore[union-attr]
    with control.solve(yield_=True) as answers:
        found = [_read(model, bits, named) for model in answers]
    if not found:
        return Derived(fault=NO_ANSWER_SET)
    if len(found) > 1:
        return Derived(fault="its answer sets differ in discerns/2; the data must settle that")
    return found[0]


def _read(model: clingo.Model, bits: dict[int, int], named: bool) -> Derived:
    # Through the public classes, reading takes several times as long as grounding.
    shown = model.symbols(shown=True)
    arguments, count = _ffi.new("clingo_symbol_t**"), _ffi.new("size_t*")
    clauses: dict[int, int] = defaultdict(int)
    for atom in _ffi.unpack(shown._p_symbols, len(shown)):  # type: ignore[attr-defined]
        _lib.clingo_symbol_arguments(atom, arguments, count)
        term, column = arguments[0][0], arguments[0][1]
        if column not in bits:
            return Derived(fault=f"it derives {_symbol(atom)}, which ends in no condition")
        clauses[term] |= bits[column]
    if not named:
        return Derived(list(set(clauses.values())))
    return Derived(list(clauses.values()), [_parts(_symbol(term)) for term in clauses])


def _parts(term: clingo.Symbol) -> tuple[str, str]:
    """A term with two arguments as those, and any other as itself."""
    if term.type is clingo.SymbolType.Function and len(term.arguments) == 2:
        first, second = map(_plain, term.arguments)
        return f"{term.name} {first}".lstrip(), second
    return _plain(term), "clause"


def _plain(term: clingo.Symbol) -> str:
    return term.string if term.type is clingo.SymbolType.String else str(term)
