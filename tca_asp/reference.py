"""The definitions, transcribed on plain sets: short, slow, and independent of everything else.

A context is a list of rows of True (has), False (lacks) and None (unknown). A table is a list of
rows of values, in which `*` is don't care and `?` is lost, with a list of decisions beside it.
Objects, attributes and columns are positions, and sets of them are frozensets.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import hypot, inf, prod
from statistics import stdev
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
Set = frozenset[int]
Rows = Sequence[Sequence[Any]]
Literals = frozenset[tuple[int, bool]]
CLOSE = 1e-9
"""Two values within this count as equal."""


def subsets(items: Iterable[T]) -> Iterator[frozenset[T]]:
    """Every subset, smallest first."""
    pool = list(items)
    return (frozenset(part) for size in range(len(pool) + 1) for part in combinations(pool, size))


def minimal(sets: Iterable[frozenset[T]]) -> set[frozenset[T]]:
    family = set(sets)
    return {one for one in family if not any(other < one for other in family)}


def optimal_scales(attributes: Sequence[Sequence[int]], keeps: Callable[[Set], bool]) -> set[Set]:
    """An attribute is its levels from the coarsest, and a choice goes to some depth in each."""

    def choice(depths: Sequence[int]) -> Set:
        return frozenset(levels[depth - 1] for levels, depth in zip(attributes, depths) if depth)

    every = product(*(range(len(levels) + 1) for levels in attributes))
    passing = [depths for depths in every if keeps(choice(depths))]
    return {
        choice(own)
        for own in passing
        if not any(other != own and all(a <= b for a, b in zip(other, own)) for other in passing)
    }


def signed(attributes: Set, sign: bool = True) -> Literals:
    return frozenset((m, sign) for m in attributes)


def negated(literals: Literals) -> Literals:
    return frozenset((m, not sign) for m, sign in literals)


class Rule(NamedTuple):
    premise: Literals
    conclusion: Literals
    mirrored: bool = False

    def readings(self) -> set[tuple[Literals, Literals]]:
        """The implications that it states. A mirrored rule also holds with every sign turned."""
        turned = {(negated(self.premise), negated(self.conclusion))} if self.mirrored else set()
        return {(self.premise, self.conclusion)} | turned

    def is_redundant(self, rules: Collection["Rule"]) -> bool:
        """For each reading, another rule concludes no less from no more."""
        others = [reading for rule in rules if rule != self for reading in rule.readings()]
        return all(
            any(less <= premise and conclusion <= more for less, more in others)
            for premise, conclusion in self.readings()
        )


class Context:
    def __init__(self, rows: Rows, width: int, decisions: Collection[int] = ()) -> None:
        self.rows = rows
        self.objects, self.attributes = frozenset(range(len(rows))), frozenset(range(width))
        self.decisions = frozenset(decisions)

    def shared(self, objects: Set, sign: bool) -> Set:
        """What the objects all have (True) or all lack (False)."""
        return frozenset(
            m for m in self.attributes if all(self.rows[g][m] is sign for g in objects)
        )

    def holders(self, attributes: Set, sign: bool) -> Set:
        """Who has (True) or lacks (False) all the attributes."""
        return frozenset(
            g for g in self.objects if all(self.rows[g][m] is sign for m in attributes)
        )

    def satisfying(self, literals: Iterable[tuple[int, bool]]) -> Set:
        return self.objects.intersection(
            *(self.holders(frozenset([m]), sign) for m, sign in literals)
        )

    def part(self, attributes: Set) -> "Context":
        part = Context(self.rows, 0)
        part.attributes = attributes
        return part

    def concepts(self, kind: str) -> set[tuple[Any, Any]]:
        """Pairs of extent and intent. A three-way side is itself a pair."""
        up, down = self.shared, self.holders
        if kind == "classical":
            return {(down(up(x, True), True), up(x, True)) for x in subsets(self.objects)}
        if kind == "oe":
            intents = {(up(x, True), up(x, False)) for x in subsets(self.objects)}
            return {(down(a, True) & down(b, False), (a, b)) for a, b in intents}
        if kind == "ae":
            extents = {(down(a, True), down(a, False)) for a in subsets(self.attributes)}
            return {((x, y), up(x, True) & up(y, False)) for x, y in extents}
        if kind == "merged":
            return {(extent, intent) for extent, intent, _ in self.merged_sides()}
        return {
            (x, a)
            for x, a in self.concepts("classical")
            if x and a - self.decisions and a & self.decisions
            if all(
                g in down(a & self.decisions, True)
                for g in self.objects
                if all(self.rows[g][m] is not False for m in a - self.decisions)
            )
        }

    def concept_reducts(self, kind: str) -> set[frozenset[tuple[Any, Any]]]:
        """The minimal sets of concepts that cover the cells which all concepts do."""

        def cells(extent: Any, intent: Any) -> set[tuple[int, int]]:
            objects, attributes = (
                side[0] | side[1] if isinstance(side, tuple) else side for side in (extent, intent)
            )
            return {(g, m) for g in objects for m in attributes}

        covered = {concept: cells(*concept) for concept in self.concepts(kind)}
        covers = {frozenset[tuple[Any, Any]]()}
        for cell in set().union(*covered.values()):
            over = [concept for concept in covered if cell in covered[concept]]
            covers = minimal({cover | {concept} for cover in covers for concept in over})
        return covers

    def merged_sides(self) -> Iterator[tuple[Any, Any, bool]]:
        """Each merged concept, and whether it arises on the having side."""
        for (x, y), a in self.concepts("ae"):
            for side, sign in ((x, True), (y, False)):
                if self.shared(side, sign) == a:
                    yield (x, y), (a, self.shared(side, not sign)), sign

    def counterexamples(self, premise: Literals, conclusion: Literals) -> Set:
        return self.satisfying(premise) - self.satisfying(conclusion)

    def basis(self, classical: bool) -> set[tuple[Literals, Literals]]:
        """The pseudo-intents without a contradiction, each with its closure."""
        literals = list(product(self.attributes, [True] if classical else [True, False]))
        found: set[tuple[Literals, Literals]] = set()
        for premise in subsets(literals):
            closure = frozenset(
                x for x in literals if not self.counterexamples(premise, frozenset([x]))
            )
            if closure != premise and all(c <= premise for p, c in found if p < premise):
                found.add((premise, closure))
        return {(p, c) for p, c in found if len({m for m, _ in p}) == len(p)}

    def split(self) -> tuple["Context", "Context"]:
        """The context of the conditions, and that of the decisions."""
        return self.part(self.attributes - self.decisions), self.part(self.decisions)

    def kept(self, attributes: Set, name: str, kind: str) -> Any:
        """The `lattice`, `granules` or `consistency` of some condition attributes."""

        def extents(part: "Context") -> set[frozenset[Any]]:
            pairs = (x if kind == "ae" else (x, Set()) for x, _ in part.concepts(kind))
            return {signed(having) | signed(lacking, False) for having, lacking in pairs}

        own = extents(self.part(attributes))
        if name == "lattice":
            return own
        items = {frozenset([item]) for item in max(own, key=len)}
        inner = items if name == "granules" else extents(self.part(self.decisions))
        return {y: min((x for x in own if y <= x), key=len) for y in inner}

    def reducts(self, name: str, kind: str) -> set[Set]:
        conditions = self.attributes - self.decisions
        target = self.kept(conditions, name, kind)
        return minimal(b for b in subsets(conditions) if self.kept(b, name, kind) == target)

    def is_consistent(self, kind: str) -> bool:
        conditions, decisions = self.split()
        if kind == "ae-oe":
            sides = {side for extent, _ in conditions.concepts("ae") for side in extent}
            return all(extent in sides for extent, _ in conditions.concepts("oe"))
        return {x for x, _ in decisions.concepts(kind)} <= {x for x, _ in conditions.concepts(kind)}

    def linked(self, kind: str) -> Iterator[tuple[Any, Any, Any]]:
        """An extent, a condition intent and a decision intent whose concepts share that extent.

        It is neither empty nor everything. In AE the decision may be lacked by more objects.
        """
        conditions, decisions = self.split()
        trivial = [frozenset(), self.objects, (frozenset(),) * 2, (self.objects,) * 2]
        for (x, a), (w, c) in product(conditions.concepts(kind), decisions.concepts(kind)):
            shared = x[0] == w[0] and x[1] <= w[1] if kind == "ae" else x == w
            if shared and x not in trivial and w not in trivial:
                yield x, a, c

    def half_rule(self, half: Literals, other_half: Literals, conclusion: Literals) -> Rule:
        """From one half of a three-way intent, with the other only where it is needed."""
        needed = self.counterexamples(half, conclusion)
        return Rule(half | other_half if needed else half, conclusion)

    def main_rules(self, kind: str) -> Iterator[Rule]:
        for _, a, c in self.linked(kind):
            if kind == "oe":
                had, lacked = signed(a[0]), signed(a[1], False)
                yield self.half_rule(had, lacked, signed(c[0]))
                yield self.half_rule(lacked, had, signed(c[1], False))
            elif kind == "merged":
                yield Rule(signed(a[0]), signed(c[0]), mirrored=True)
            else:
                yield Rule(signed(a), signed(c), mirrored=kind == "ae")

    def contrary_rules(self) -> Iterator[Rule]:
        """Between the contrary attributes of merged concepts that arise on the same side."""
        of_conditions, of_decisions = (set(part.merged_sides()) for part in self.split())
        for (x, a, c), sign in product(self.linked("merged"), (True, False)):
            if (x, a, sign) in of_conditions and (x, c, sign) in of_decisions:
                contrary, intent = signed(a[1], not sign), signed(a[0], sign)
                yield self.half_rule(contrary, intent, signed(c[1], not sign))

    def rules(self, kind: str) -> dict[Rule, bool]:
        """Each rule, and whether it is redundant. A contrary rule counts only if it adds something."""
        main = {rule for rule in self.main_rules(kind) if rule.premise and rule.conclusion}
        stated = {reading for rule in main for reading in rule.readings()}
        contrary = {
            rule
            for rule in (self.contrary_rules() if kind == "merged" else ())
            if rule.premise and rule.conclusion and not rule.readings() <= stated
        }
        every = main | contrary
        kept = main | {rule for rule in contrary if not rule.is_redundant(every)}
        return {rule: rule.is_redundant(every) for rule in kept}

    def inclusion_rules(self, kind: str) -> set[Rule]:
        """From a condition extent to a decision extent around it, with no such pair between."""

        def literals(intent: Any) -> Literals:
            return signed(intent[0]) | signed(intent[1], False) if kind == "oe" else signed(intent)

        conditions, decisions = (dict(part.concepts(kind)) for part in self.split())
        pairs = {(x, y) for x, y in product(conditions, decisions) if x and x <= y != self.objects}
        return {
            Rule(literals(conditions[x]), literals(decisions[y]))
            for x, y in pairs
            if not any(x <= v and w <= y for v, w in pairs - {(x, y)})
        }


def covers(items: Collection[T], below: Callable[[T, T], bool]) -> set[tuple[T, T]]:
    """The pairs (lower, upper) of a strict order with nothing between."""
    pairs = {(low, high) for low in items for high in items if below(low, high)}
    return {
        (low, high) for low, high in pairs if not any({(low, m), (m, high)} <= pairs for m in items)
    }


class Incidence:
    """A lattice kind's own matrix. Its objects and attributes are literals: pairs with a sign."""

    def __init__(self, context: Context, kind: str) -> None:
        self.context, self.kind = context, kind
        self.objects = frozenset(product(context.objects, {True, kind != "ae"}))
        self.attributes = frozenset(product(context.attributes, {True, kind != "oe"}))

    def holds(self, g: tuple[int, bool], m: tuple[int, bool]) -> bool:
        return self.context.rows[g[0]][m[0]] is (g[1] and m[1])

    def intent(self, objects: Collection[tuple[int, bool]]) -> Literals:
        return frozenset(m for m in self.attributes if all(self.holds(g, m) for g in objects))

    def extent(self, attributes: Collection[tuple[int, bool]]) -> Literals:
        return frozenset(g for g in self.objects if all(self.holds(g, m) for m in attributes))

    def clarified(self) -> tuple[Set, Set]:
        """The objects whose rows, and the attributes whose columns, no earlier one has."""

        def firsts(items: Literals, derive: Callable[[Any], Literals]) -> Set:
            lines = {at: {derive([x]) for x in items if x[0] == at} for at, _ in items}
            return frozenset(min(at for at in lines if lines[at] == own) for own in lines.values())

        return firsts(self.objects, self.intent), firsts(self.attributes, self.extent)

    def reduced(self) -> tuple[Set, Set]:
        """The objects and attributes left when each goes in turn, if as many concepts remain."""

        def size(objects: Set, attributes: Set) -> int:
            part = self.context.part(attributes)
            part.objects = objects
            return len(part.concepts(self.kind))

        objects, attributes = self.context.objects, self.context.attributes
        whole = size(objects, attributes)
        for m in sorted(attributes, reverse=True):
            if size(objects, attributes - {m}) == whole:
                attributes -= {m}
        for g in sorted(objects, reverse=True):
            if size(objects - {g}, attributes) == whole:
                objects -= {g}
        return objects, attributes

    def irreducibles(self) -> tuple[Literals, Literals]:
        """The objects whose concept has one lower cover; the attributes whose has one upper."""
        extents = {self.extent(part) for part in subsets(self.attributes)}
        edges = covers(extents, lambda low, high: low < high)
        lows, highs = [low for low, _ in edges], [high for _, high in edges]
        return (
            frozenset(g for g in self.objects if highs.count(self.extent(self.intent([g]))) == 1),
            frozenset(m for m in self.attributes if lows.count(self.extent([m])) == 1),
        )

    def down_arrow(self, g: tuple[int, bool], m: tuple[int, bool]) -> bool:
        """g lacks m, which every object with a larger intent has."""
        larger = [h for h in self.objects if self.intent([g]) < self.intent([h])]
        return not self.holds(g, m) and m in self.intent(larger)

    def up_arrow(self, g: tuple[int, bool], m: tuple[int, bool]) -> bool:
        """g lacks m, and has every attribute with a larger extent."""
        larger = [n for n in self.attributes if self.extent([m]) < self.extent([n])]
        return not self.holds(g, m) and g in self.extent(larger)

    def generators(self, intent: Literals) -> set[Literals]:
        """The minimal parts of an intent that have its extent."""
        extent = self.extent(intent)
        return minimal(part for part in subsets(intent) if self.extent(part) == extent)

    def stability(self, extent: Literals) -> Fraction:
        """The share of an extent's subsets that have its intent."""
        intent = self.intent(extent)
        same = sum(self.intent(part) == intent for part in subsets(extent))
        return Fraction(same, 2 ** len(extent))


def agree(cell: Any, other: Any) -> bool:
    return "?" not in (cell, other) and (cell == other or "*" in (cell, other))


class Table:
    def __init__(self, rows: Rows, width: int, decisions: Sequence[Hashable]) -> None:
        self.rows, self.decisions = rows, decisions
        self.objects, self.columns = frozenset(range(len(rows))), frozenset(range(width))
        self.classes = {
            d: frozenset(x for x in self.objects if decisions[x] == d) for d in decisions
        }

    def blocks(self, columns: Set) -> set[Set]:
        cliques = {frozenset[int]()}
        for x in self.objects:
            near = {
                y
                for y in self.objects
                if all(agree(self.rows[x][c], self.rows[y][c]) for c in columns)
            }
            cliques |= {clique & near | {x} for clique in cliques}
        return {
            clique for clique in cliques if clique and not any(clique < other for other in cliques)
        }

    def characteristic_set(self, x: int, columns: Set) -> Set:
        if [self.rows[x][c] for c in columns] == ["?"]:
            return frozenset([x])
        return self.matching(x, columns)

    def matching(self, x: int, columns: Set) -> Set:
        known = [c for c in columns if self.rows[x][c] not in ("*", "?")]
        return frozenset(
            y for y in self.objects if all(agree(self.rows[x][c], self.rows[y][c]) for c in known)
        )

    def shares(self, objects: Set) -> dict[Hashable, Fraction]:
        return {d: Fraction(len(objects & own), len(objects)) for d, own in self.classes.items()}

    def memberships(self, columns: Set) -> list[float]:
        """Each object's membership of the positive region."""
        return [1 in self.shares(self.matching(x, columns)).values() for x in sorted(self.objects)]

    def dependency(self, columns: Set) -> float:
        return sum(self.memberships(columns)) / len(self.objects)

    def regions(self, columns: Set, alpha: Fraction, beta: Fraction) -> dict[Hashable, list[Set]]:
        """Each class's positive, boundary and negative region."""
        shares = {x: self.shares(self.matching(x, columns)) for x in self.objects}
        return {
            d: [
                frozenset(x for x in shares if shares[x][d] >= alpha),
                frozenset(x for x in shares if beta < shares[x][d] < alpha),
                frozenset(x for x in shares if shares[x][d] <= beta),
            ]
            for d in self.classes
        }

    def cost(self, d: Hashable, losses: Sequence[Fraction]) -> Fraction:
        """The expected loss of a class's regions, summed over the objects."""
        pp, bp, np, pn, bn, nn = losses
        alpha, beta = (pn - bn) / (pn - bn + bp - pp), (bn - nn) / (bn - nn + np - bp)
        total = Fraction()
        for at, region in enumerate(self.regions(self.columns, alpha, beta)[d]):
            for x in region:
                share = self.shares(self.matching(x, self.columns))[d]
                total += share * losses[at] + (1 - share) * losses[at + 3]
        return total

    def kept(self, columns: Set, name: str, beta: Any) -> Any:
        """What a criterion keeps. For the regions, `beta` is the two thresholds."""
        if name == "positive-region":
            return self.memberships(columns)
        if name == "regions":
            return self.regions(columns, *beta)
        rows = [self.shares(self.matching(x, columns)) for x in sorted(self.objects)]
        if name == "generalized-decision":
            return [{d for d in row if row[d]} for row in rows]
        if name == "distribution":
            return rows
        if name == "max-distribution":
            return [{d for d in row if row[d] == max(row.values())} for row in rows]
        if name == "dependency":
            return sum(max(row.values()) >= beta for row in rows)
        return self.distribution(columns, name, beta)

    def disorder(self, columns: Set, name: str) -> Fraction:
        """The Gini index summed over the objects, or else e to the power of that sum of entropies."""
        own = [self.shares(self.matching(x, columns))[self.decisions[x]] for x in self.objects]
        return (
            sum((1 - p for p in own), Fraction())
            if name == "gini"
            else 1 / prod(own, start=Fraction(1))
        )

    def is_within(self, columns: Set, name: str, epsilon: Fraction) -> bool:
        """Whether the columns lose at most the share ε of what all columns gain over none."""
        if name == "positive-region":
            best, worst = self.dependency(self.columns), self.dependency(frozenset())
            return self.dependency(columns) >= best - epsilon * (best - worst) - CLOSE
        own, least, most = (self.disorder(b, name) for b in (columns, self.columns, Set()))
        if name == "gini":
            return own <= least + epsilon * (most - least)
        above, below = epsilon.as_integer_ratio()
        return (own / least) ** below <= (most / least) ** above

    def approximate_reducts(self, name: str, epsilon: Fraction) -> set[Set]:
        return minimal(b for b in subsets(self.columns) if self.is_within(b, name, epsilon))

    def greedy(self, name: str, epsilon: Fraction) -> tuple[list[int], Set]:
        """The columns in the order in which they are added, and those that are left in the end."""

        def merit(columns: Set) -> Any:
            if name == "positive-region":
                return self.dependency(columns)
            return -self.disorder(columns, name)

        added: list[int] = []
        while not self.is_within(chosen := frozenset(added), name, epsilon):
            merits = {c: merit(chosen | {c}) for c in self.columns - chosen}
            added.append(min(c for c in merits if max(merits.values()) - merits[c] <= CLOSE))
        for column in reversed(added):
            if self.is_within(chosen - {column}, name, epsilon):
                chosen -= {column}
        return added, chosen

    def distribution(self, columns: Set, name: str, beta: Fraction) -> Any:
        blocks = self.blocks(columns)
        if name == "blocks":
            return blocks

        def enough(block: Set, members: Set) -> bool:
            share = Fraction(len(block & members), len(block))
            return share > 1 - beta if name == "upper" else share >= beta

        quantifier = all if name == "pessimistic-lower" else any
        return {
            d: frozenset(
                x for x in self.objects if quantifier(enough(y, members) for y in blocks if x in y)
            )
            for d, members in self.classes.items()
        }

    def reducts(self, name: str, beta: Any) -> set[Set]:
        target = self.kept(self.columns, name, beta)
        return minimal(b for b in subsets(self.columns) if self.kept(b, name, beta) == target)

    def published(self, name: str, beta: Fraction) -> set[Set]:
        target = self.distribution(self.columns, name, beta)

        def label(block: Set) -> Any:
            return block if name == "blocks" else {d for d in target if block <= target[d]}

        def value(block: Set, column: int) -> Any:
            return min({self.rows[x][column] for x in block} - {"*"}, default="*")

        clauses = [
            {c for c in self.columns if not agree(value(y, c), value(z, c))}
            for y, z in combinations(self.blocks(self.columns), 2)
            if label(y) != label(z)
        ]
        return minimal(b for b in subsets(self.columns) if all(b & clause for clause in clauses))

    def minimal_rules(self) -> dict[tuple[frozenset[tuple[int, Any]], Hashable], Set]:
        """Each minimal certain premise and its class, with the objects that it covers."""

        def certain(premise: frozenset[tuple[int, Any]], decision: Hashable) -> bool:
            others = self.objects - self.classes[decision]
            return not any(
                all(self.rows[y][c] in (value, "*") for c, value in premise) for y in others
            )

        rules: dict[tuple[frozenset[tuple[int, Any]], Hashable], Set] = {}
        for x, row in enumerate(self.rows):
            known = [(c, value) for c, value in enumerate(row) if value not in ("*", "?")]
            for premise in minimal(p for p in subsets(known) if certain(p, self.decisions[x])):
                rule = premise, self.decisions[x]
                rules[rule] = rules.get(rule, frozenset()) | {x}
        return rules

    def fewest_rules(self) -> tuple[int, int]:
        """The least number of rules that cover all coverable objects, and then their least length."""
        best = {frozenset[int](): (0, 0)}
        for (premise, _), covered in self.minimal_rules().items():
            for before, (count, length) in list(best.items()):
                score = count + 1, length + len(premise)
                best[before | covered] = min(score, best.get(before | covered, score))
        return best[max(best, key=len)]


class Measured(Table):
    """A table with distances. A cell is a number, `*`, or other text for a category."""

    def __init__(self, table: Table, metric: str, normalize: str) -> None:
        super().__init__(table.rows, len(table.columns), table.decisions)
        self.metric, self.normalize = metric, normalize

    def difference(self, x: int, y: int, column: int) -> float:
        one, other = self.rows[x][column], self.rows[y][column]
        if agree(one, other):
            return 0
        if isinstance(one, str):
            return inf
        known = [row[column] for row in self.rows if row[column] != "*"]
        units = {"range": max(known) - min(known), "std": stdev(known), "none": 1}
        return float(abs(one - other) / units[self.normalize])

    def distance(self, x: int, y: int, columns: Set) -> float:
        differences = [self.difference(x, y, column) for column in columns]
        if self.metric == "chebyshev":
            return max(differences, default=0)
        return sum(differences) if self.metric == "manhattan" else hypot(*differences)


class Neighborhood(Measured):
    def __init__(self, table: Table, radius: float, metric: str, normalize: str) -> None:
        super().__init__(table, metric, normalize)
        self.radius = radius

    def matching(self, x: int, columns: Set) -> Set:
        return frozenset(
            y for y in self.objects if self.distance(x, y, columns) <= self.radius + CLOSE
        )


class Fuzzy(Measured):
    def __init__(self, table: Table, t_norm: str, normalize: str) -> None:
        super().__init__(table, "chebyshev" if t_norm == "min" else "manhattan", normalize)

    def upper(self, x: int, members: Set, columns: Set) -> float:
        """The similarity to the nearest member."""
        return max([0, *(1 - self.distance(x, y, columns) for y in members)])

    def lower(self, x: int, members: Set, columns: Set) -> float:
        return 1 - self.upper(x, self.objects - members, columns)

    def memberships(self, columns: Set) -> list[float]:
        return [self.lower(x, self.classes[d], columns) for x, d in enumerate(self.decisions)]

    def reducts(self, name: str, beta: Any) -> set[Set]:
        target = self.memberships(self.columns)
        return minimal(
            b
            for b in subsets(self.columns)
            if all(full - own <= CLOSE for full, own in zip(target, self.memberships(b)))
        )


class Dominance(Table):
    """Decisions and ordered cells are numbers, of which more is better. Text must be equal."""

    def dominates(self, y: int, x: int, columns: Set) -> bool:
        pairs = ((self.rows[y][column], self.rows[x][column]) for column in columns)
        return all(agree(a, b) or (not isinstance(a, str) and a >= b - CLOSE) for a, b in pairs)

    def spans(self, columns: Set) -> list[tuple[Any, Any]]:
        """For each object, l and u."""
        classes: list[Any] = list(self.decisions)
        return [
            (
                min(classes[y] for y in self.objects if self.dominates(y, x, columns)),
                max(classes[y] for y in self.objects if self.dominates(x, y, columns)),
            )
            for x in sorted(self.objects)
        ]

    def memberships(self, columns: Set) -> list[float]:
        return [least == greatest for least, greatest in self.spans(columns)]

    def kept(self, columns: Set, name: str, beta: Any) -> Any:
        return self.memberships(columns) if name == "positive-region" else self.spans(columns)
