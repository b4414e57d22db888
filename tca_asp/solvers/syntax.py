"""Reads a program's `Outline` off clingo's syntax tree. It runs in the worker."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from itertools import count

import clingo
from clingo import ast
from clingo.ast import AST, ASTType, ComparisonOperator

from tca_asp.solvers.asp import parse
from tca_asp.solvers.plain_data import (
    Constant,
    Constants,
    Fault,
    Outline,
    Place,
    Signature,
    Variable,
)

_REFUSED = {
    ASTType.Script: "#script",
    ASTType.TheoryDefinition: "#theory",
    ASTType.TheoryAtom: "a theory atom",
}
_EQUALITIES = (ComparisonOperator.Equal, ComparisonOperator.NotEqual)
_GLOBAL = 0


class _Role(Enum):
    HEAD = auto()
    POSITIVE = auto()
    NEGATED = auto()


def outline_of(text: str) -> Outline:
    statements = parse(text)
    reader = _Reader(statements)
    for statement in statements:
        reader.read(statement)
    return reader.finished()


class _Reader:
    def __init__(self, statements: list[AST]) -> None:
        self.outline = Outline()
        self.definitions = {
            each.name: each.value for each in statements if each.ast_type is ASTType.Definition
        }
        self.bounds: Constants = {}
        """Plain constants that stand where a number is likely to be meant."""
        self.scopes = count(_GLOBAL + 1)
        self.line = 0
        self.variables: dict[tuple[str, int], Variable] = defaultdict(Variable)
        """The statement's variables by name and scope. An aggregate's element has its own scope."""
        self.equal: list[tuple[str, str, int]] = []

    def read(self, statement: AST) -> None:
        kind, self.line = statement.ast_type, statement.location.begin.line
        if kind in _REFUSED:
            raise Fault(f"{_REFUSED[kind]} is not available here", self.line)
        if kind is ASTType.Program and statement.name != "base":
            raise Fault(f"#program {statement.name} is not available here", self.line)
        if kind is ASTType.Defined:
            sign = "" if statement.positive else "-"
            self.outline.declared.add((sign + statement.name, statement.arity))
        elif kind is ASTType.ShowSignature and statement.arity == 1:
            self.show(("" if statement.positive else "-") + statement.name)
        elif kind is ASTType.ShowTerm:
            self.show_term(statement)
        elif kind is ASTType.Rule:
            self.visit(statement.head, _Role.HEAD, _GLOBAL)
        elif kind is ASTType.External:
            self.visit(statement.atom, _Role.HEAD, _GLOBAL)
        elif kind is ASTType.Minimize:
            self.outline.optimises = True
        if kind in (ASTType.Rule, ASTType.External, ASTType.Minimize, ASTType.Edge):
            for literal in statement.body:
                self.visit(literal, _Role.POSITIVE, _GLOBAL)
            self.close_statement()

    def show(self, predicate: str) -> None:
        if predicate not in self.outline.shown:
            self.outline.shown.append(predicate)

    def show_term(self, statement: AST) -> None:
        """`#show p(X) : p(X).` says what `#show p/1.` does."""
        term = statement.term
        if term.ast_type is ASTType.Function and term.name and len(term.arguments) == 1:
            if list(map(str, statement.body)) == [str(term)]:
                self.show(term.name)
            else:
                self.outline.shown_terms.setdefault(term.name, self.line)

    def finished(self) -> Outline:
        stated = {constant for given in self.outline.given.values() for constant in given}
        for constant, line in self.bounds.items():
            # clingo compares any constant with anything, so the slip would go unnoticed.
            if constant not in stated:
                raise Fault(f"{constant.text} is compared, but no #const gives its value", line)
        return self.outline

    def visit(self, node: AST, role: _Role, scope: int) -> None:
        kind = node.ast_type
        if kind in _REFUSED:
            raise Fault(f"{_REFUSED[kind]} is not available here", self.line)
        if kind is ASTType.Literal:
            self.visit(node.atom, _Role.NEGATED if node.sign else role, scope)
        elif kind is ASTType.SymbolicAtom:
            self.atom(node.symbol, role, scope)
        elif kind is ASTType.Comparison:
            self.comparison(node, scope)
        elif kind is ASTType.HeadAggregateElement:
            self.visit(node.condition, role, scope)
        elif kind in (ASTType.ConditionalLiteral, ASTType.BodyAggregateElement):
            scope = next(self.scopes)
            if kind is ASTType.ConditionalLiteral:
                self.visit(node.literal, role, scope)
            for literal in node.condition:
                self.visit(literal, _Role.POSITIVE, scope)
        elif kind is not ASTType.BooleanConstant:  # An aggregate or a disjunction.
            if _is_numeric(node):
                for guard in filter(None, (node.left_guard, node.right_guard)):
                    self.note_bound(guard.term)
            for element in node.elements:
                self.visit(element, role, scope)

    def atom(self, term: AST, role: _Role, scope: int, sign: str = "") -> None:
        kind = term.ast_type
        if kind is ASTType.UnaryOperation:
            self.atom(term.argument, role, scope, "" if sign else "-")
        elif kind is ASTType.Pool:
            for alternative in term.arguments:
                self.atom(alternative, role, scope, sign)
        else:
            arguments = list(term.arguments)
            signature: Signature = sign + term.name, len(arguments)
            if role is _Role.HEAD:
                self.outline.derived.add(signature)
            else:
                self.outline.used.setdefault(signature, self.line)
            for position, argument in enumerate(arguments):
                self.argument(argument, Place(signature, position), role, scope)

    def argument(self, term: AST, place: Place, role: _Role, scope: int) -> None:
        if term.ast_type is not ASTType.Variable:
            stated = self.outline.given if role is _Role.HEAD else self.outline.asked
            for constant in self.constants(term):
                stated.setdefault(place, {}).setdefault(constant, self.line)
        elif term.name != "_":
            variable = self.variables[term.name, scope]
            places = {
                _Role.HEAD: variable.derived_at,
                _Role.POSITIVE: variable.bound_at,
                _Role.NEGATED: variable.tested_at,
            }
            places[role].add(place)

    def comparison(self, node: AST, scope: int) -> None:
        left = node.term
        for guard in node.guards:
            right, operator = guard.term, ComparisonOperator(guard.comparison)
            names = [side.name for side in (left, right) if side.ast_type is ASTType.Variable]
            constants = [*self.constants(left), *self.constants(right)]
            if operator not in _EQUALITIES:
                self.note_bound(left)
                self.note_bound(right)
                # Names may be ordered against any string.
                constants = [constant for constant in constants if not constant.is_string]
            if len(names) == 1:
                compared = self.variables[names[0], scope].compared_with
                compared.update(dict.fromkeys(constants, self.line))
            elif names and operator is ComparisonOperator.Equal:
                self.equal.append((names[0], names[1], scope))
            left = right

    def note_bound(self, term: AST) -> None:
        for constant in self.constants(term):
            if not constant.is_string and constant.text[0].islower():
                self.bounds.setdefault(constant, self.line)

    def constants(self, term: AST, expanding: tuple[str, ...] = ()) -> Iterator[Constant]:
        """The strings, numbers and plain constants that a term stands for. An interval gives its ends."""
        kind = term.ast_type
        if kind is ASTType.SymbolicTerm:
            symbol = term.symbol
            if symbol.type is clingo.SymbolType.String:
                yield Constant(symbol.string, is_string=True)
            elif (name := str(symbol)) in self.definitions and name not in expanding:
                yield from self.constants(self.definitions[name], (*expanding, name))
            else:
                yield Constant(name, is_string=False)
        elif kind in (ASTType.Pool, ASTType.Interval):
            for part in term.arguments if kind is ASTType.Pool else (term.left, term.right):
                yield from self.constants(part, expanding)

    def close_statement(self) -> None:
        """Join the occurrences that stand for one value: those of a global variable, and equal ones."""
        variables = self.variables
        links = [
            ((name, scope), (name, _GLOBAL))
            for name, scope in variables
            if scope != _GLOBAL and (name, _GLOBAL) in variables
        ]
        links += [((one, scope), (other, scope)) for one, other, scope in self.equal]
        for one, other in links:
            kept, joined = variables[one], variables[other]
            kept.bound_at |= joined.bound_at
            kept.tested_at |= joined.tested_at
            kept.derived_at |= joined.derived_at
            kept.compared_with |= joined.compared_with
            variables.update({key: kept for key, each in variables.items() if each is joined})
        self.outline.variables += {id(each): each for each in variables.values()}.values()
        variables.clear()
        self.equal.clear()


def _is_numeric(aggregate: AST) -> bool:
    if aggregate.ast_type in (ASTType.BodyAggregate, ASTType.HeadAggregate):
        return aggregate.function not in (ast.AggregateFunction.Min, ast.AggregateFunction.Max)
    return aggregate.ast_type is ASTType.Aggregate
