"""Finds the arithmetic in a user's program that leaves clingo's 32 bits. It runs in the worker.

The program is grounded as it was written. For each operation, one more rule collects the large
operands that it meets, and Python calculates with those. The rule's body is what the statement
says apart from the operation's value, so `W < 1000` guards `W * W` wherever it stands.
"""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import clingo
from clingo import ast
from clingo.ast import AST, ASTType, BinaryOperator

from tca_asp.solvers.plain_data import INTEGERS, TOO_LARGE, Fault


class _Operator(NamedTuple):
    sign: str
    exact: Callable[[int, int], int]
    suspect: str
    """Holds of all operands that overflow, and of few others. It cannot overflow itself."""


_OURS = "__'"
"""Begins our names, to keep them apart from the user's."""
_SUSPECT = f"{_OURS}suspect"
_LARGE_SUM = "|{left}/2| + 2 > 2**30 - |{right}/2|"
_LARGE_PRODUCT = "|{left}/2| + 1 > 2**29 / (|{right}/2| + 1)"
_OPERATORS = {
    BinaryOperator.Plus: _Operator("+", operator.add, _LARGE_SUM),
    BinaryOperator.Minus: _Operator("-", operator.sub, _LARGE_SUM),
    BinaryOperator.Multiplication: _Operator("*", operator.mul, _LARGE_PRODUCT),
    BinaryOperator.Power: _Operator(
        "**", lambda base, power: base ** min(power, 32), "|{left}/2| > 0, {right}/2 > 0"
    ),
}
_MAY_CALCULATE = re.compile(r"[+*]|[^\s(,:]-")
"""Spares most statements a walk through their tree."""
_UNSAFE_LINE = re.compile(r"<block>:(\d+):\S+ note: '[^\n]*' is unsafe")


def overflow_rules(statements: Sequence[AST]) -> str:
    """The rules that `check_overflow` needs for a program."""
    constants = " ".join(str(each) for each in statements if each.ast_type is ASTType.Definition)
    rules = []
    for statement in statements:
        if _MAY_CALCULATE.search(str(statement)):
            for operation, bodies in _Scope(statement).operations():
                # No rule is safe if the operation only matches, as in `half(X) :- number(2 * X).`
                safe = (_safe_rule(operation, body, constants) for body in bodies)
                rules.append(next(filter(None, safe), ""))
    return "".join(rules)


def check_overflow(control: clingo.Control) -> None:
    """Refuse a program, grounded with its `overflow_rules`, if an operation wrapped around."""
    for atom in control.symbolic_atoms.by_signature(_SUSPECT, 4):
        line, kind, left, right = (each.number for each in atom.symbol.arguments)
        sign, exact, _ = _OPERATORS[BinaryOperator(kind)]
        if exact(left, right) not in INTEGERS:
            raise Fault(f"{left} {sign} {right} {TOO_LARGE}", line)


class _Scope(ast.Transformer):
    """A statement or an aggregate's element, in which a variable stands for each calculation."""

    def __init__(self, node: AST, outer: "_Scope | None" = None) -> None:
        self._outer, self._names = outer, set[str]()
        self._equations: dict[str, AST] = {}
        self._elements: list[AST] = []
        """Those that may calculate."""
        self._plain: list[str] = []
        self._aggregates: list[tuple[str, list[AST]]] = []
        """The literals that hold such elements, each with its own."""
        if node.ast_type is ASTType.HeadAggregateElement:
            self.visit_sequence(node.terms)
            node = node.condition
        for key in node.child_keys:
            child = getattr(node, key)
            for part in [child] if isinstance(child, AST) else child:
                known = len(self._elements)
                text = str(self(part))
                if key in ("body", "condition"):
                    if elements := self._elements[known:]:
                        self._aggregates.append((text, elements))
                    else:
                        self._plain.append(text)

    def operations(self) -> Iterator[tuple[AST, list[list[str]]]]:
        """Each operation, with the literals under which it is done, and more if those bind too little.

        A literal that rests on a wrapped value could hide another, so the first body has only the
        equations that are checked earlier. Sums go first, as the likelier to guard a product.
        """
        ranks = {equation: _rank(term) for equation, term in self._equations.items()}
        equations = sorted(ranks, key=ranks.__getitem__)
        aggregates = [text for text, _ in self._aggregates]
        for at, equation in enumerate(equations):
            if ranks[equation] >= 0:
                body = self._plain + equations[:at]
                yield self._equations[equation], [body, body + equations[at + 1 :] + aggregates]
        for element in self._elements:
            others = [text for text, own in self._aggregates if element not in own]
            for operation, bodies in _Scope(element, self).operations():
                bodies = [self._plain + equations + body for body in bodies]
                yield operation, [*bodies, bodies[-1] + others]

    def visit_Variable(self, node: AST) -> AST:
        """An element's own variable gets a name that no other element uses."""
        self._names.add(node.name)
        if self._outer is None or node.name in (*self._outer._names, "_"):
            return node
        return node.update(name=f"{_OURS}Own{node.name}")

    def visit_UnaryOperation(self, node: AST) -> AST:
        if node.operator_type == ast.UnaryOperator.Minus:  # It may negate an atom.
            return node.update(**self.visit_children(node))
        return self._calculation(node)

    def _calculation(self, node: AST) -> AST:
        term = node.update(**self.visit_children(node))
        name = f"{_OURS}{'Inner' if self._outer else 'Value'}{len(self._equations)}"
        self._equations[f"{name} = {term}"] = term
        return ast.Variable(node.location, name)

    def _element(self, node: AST) -> AST:
        if _MAY_CALCULATE.search(str(node)):
            self._elements.append(node)
        return node

    visit_BinaryOperation = visit_Interval = _calculation
    visit_ConditionalLiteral = visit_BodyAggregateElement = visit_HeadAggregateElement = _element


def _rank(term: AST) -> int:
    """The place of a term's operator among those that are checked, or -1."""
    is_checked = term.ast_type is ASTType.BinaryOperation and term.operator_type in _OPERATORS
    return list(_OPERATORS).index(term.operator_type) if is_checked else -1


def _safe_rule(operation: AST, body: list[str], constants: str) -> str:
    """The operation's rule, less the literals that clingo finds unsafe; empty if an operand is."""
    kind = BinaryOperator(operation.operator_type)
    line, left, right = operation.location.begin.line, operation.left, operation.right
    suspect = _OPERATORS[kind].suspect.format(left=left, right=right)
    head = f"{_SUSPECT}({line},{kind.value},{left},{right}) :- {suspect}"
    lines = [head, *body]
    while head in lines:
        rule = ";\n".join(lines) + ".\n"
        if not (unsafe := _unsafe_lines(rule + constants)):
            return rule
        lines = [line for number, line in enumerate(lines, 1) if number not in unsafe]
    return ""


def _unsafe_lines(program: str) -> set[int]:
    said: list[str] = []
    control = clingo.Control(logger=lambda _, message: said.append(message))
    with suppress(RuntimeError):
        control.add(program)
        control.ground([])
    return set(map(int, _UNSAFE_LINE.findall("".join(said))))
