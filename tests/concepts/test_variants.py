"""A user's own kind of concept, through every job that takes one."""

import json
import pickle
from itertools import combinations

import pytest
from support import ROOT, context_pair, numbers

import tca_asp as tca
from tca_asp import reference

VARIANTS = ROOT / "examples" / "variants"
INTERVAL, EXCEPTIONS = VARIANTS / "interval-set.lp", VARIANTS / "exceptions.lp"
MIXED = tca.read_context("example:mixed")


def defined(name, truth):
    """Each concept as its extent and its two parts."""
    objects, attributes = truth.objects, truth.attributes

    def some(x, cell):
        return frozenset(m for m in attributes if any(truth.rows[g][m] is cell for g in x))

    for x in reference.subsets(objects):
        if name == "interval-set":
            a, b = truth.shared(x, True), attributes - some(x, False)
            back = {g for g in truth.holders(a, True) if not some([g], False) & b}
        elif name == "three-way-object-oriented":
            a, b = (attributes - some(objects - x, cell) for cell in (True, False))
            back = {g for g in objects if some([g], True) & a or some([g], False) & b}
        else:
            a, b = some(x, True), some(x, False)
            back = {g for g in objects if some([g], True) <= a and some([g], False) <= b}
        if back == x:
            yield x, a, b


@pytest.mark.parametrize(
    "name", ["interval-set", "three-way-object-oriented", "three-way-property-oriented"]
)
def test_variants_with_parts_of_their_own(name):
    for seed in range(25):
        context, truth = context_pair(seed)
        found = tca.build_lattice(context, encoding=VARIANTS / f"{name}.lp")
        ours = {tuple(map(numbers, concept.parts.values())) for concept in found}
        assert ours == set(defined(name, truth)) and found.is_lattice, seed


def test_parts_keep_their_names(tca_command):
    flu = tca.read_context("example:flu")
    concept = pickle.loads(pickle.dumps(tca.find_concepts(flu, encoding=INTERVAL)))[1]
    assert list(concept.parts) == ["extent", "lower", "upper"]
    assert pickle.loads(pickle.dumps(concept.intent)).upper == concept.parts["upper"]
    for command in ("concepts", "lattice"):
        run = command, "example:flu", "--encoding", INTERVAL
        assert "concepts of interval-set.lp" in tca_command(*run).out.splitlines()[0]
        assert "lower {" in tca_command(*run).out
        record = tca_command(*run, "--format", "json").json()["concepts"][1]
        assert [tuple(record[part]) for part in concept.parts] == list(concept.parts.values())
        header = tca_command(*run, "--format", "csv").out.splitlines()[0].split(",")
        assert {"extent", "lower", "upper"} <= set(header) and len(set(header)) == len(header)
    for format in ("svg", "html", "tikz", "dot", "graphml"):
        assert "upper: " in tca_command(*run, "--format", format).out


def test_a_variant_may_have_any_parts():
    program = """{ some(O) } :- object(O). rest(O) :- object(O), not some(O).
        :- #count{O : some(O)} != 1. #show some/1. #show rest/1."""
    found = tca.find_concepts(MIXED, encoding=program)
    assert found[0].parts == {"some": ("1",), "rest": ("2", "3", "4")} and len(found) == 4
    assert json.loads(tca.render(found, "json"))["kind"] == "variant"
    assert not tca.build_lattice(MIXED, encoding=program).is_lattice


@pytest.mark.parametrize(
    ("program", "query", "message"),
    [
        ("p(1..2). #show p/1.", {}, "either objects or attributes"),
        ("p(O) :- object(O).", {}, "shows no part"),
        (
            "e(O) :- object(O). #show extent(X) : e(X).",
            {},
            r"encoding:1: .* give extent\(X\) by a rule",
        ),
        ("{i(A)} :- attribute(A). #show i/1.", {"min_support": 1}, "no predicate over objects"),
        (INTERVAL, {"with_attributes": "a"}, r"which of the parts \(lower, upper\)"),
        (EXCEPTIONS, {"const": "kk=2"}, "no constant 'kk'"),
        (EXCEPTIONS, {"const": {"k": 0.5}}, "whole number"),
        (EXCEPTIONS, {"top": 1, "by": "delta"}, "delta is defined"),
        (None, {"const": "k=2"}, "is for a program"),
    ],
)
def test_mistakes_are_named(program, query, message):
    with pytest.raises(tca.TcaError, match=message):
        tca.find_concepts(MIXED, encoding=program, **query)


def test_a_further_part_over_objects_changes_neither_support_nor_order():
    text = tca.stock_encoding("classical") + "#show excluded(X) : excluded(X)."
    found, stock = tca.build_lattice(MIXED, encoding=text), tca.build_lattice(MIXED, "classical")
    assert list(found[0].parts) == ["extent", "excluded", "intent"] and found.is_lattice
    assert found.supports.tolist() == stock.supports.tolist() and len(found.edges) == 6
    assert tca.find_concepts(MIXED, encoding=text, top=2).supports.tolist() == [4, 2]
    deciding = tca.read_context("example:decision-context", decision="g,h,k")
    assert list(tca.find_rules(deciding, encoding=text)) == list(
        tca.find_rules(deciding, "classical")
    )


def test_constants(tca_command):
    run = "concepts", "example:mixed", "--count"
    assert tca_command(*run, "--encoding", EXCEPTIONS, "--const", "k=0").out == "6\n"
    assert tca.count_concepts(MIXED, encoding=EXCEPTIONS, const={"k": 16}) == 1
    named = '#const m = "a". :- not positive(m).'
    assert tca_command(*run, "--where", named, "--const", "m=b").out == "4\n"
    assert tca.count_concepts(MIXED, where=":- #count{O : extent(O)} < n.", const="n=3") == 3


@pytest.mark.parametrize("name", ["exceptions", "minimal-generators", "object-oriented"])
def test_whether_it_is_a_lattice_and_its_meets_and_joins(name):
    verdicts = set()
    for seed in range(40):
        found = tca.build_lattice(context_pair(seed)[0], encoding=VARIANTS / f"{name}.lp")
        extents = [frozenset(concept.extent) for concept in found]

        def bound(one, other, lack, extents=extents):
            inside = frozenset.issubset if lack == "join" else frozenset.issuperset
            common = [z for z in extents if inside(extents[one], z) and inside(extents[other], z)]
            best = [z for z in common if all(inside(z, w) for w in common)]
            return best[0] if len(best) == 1 else None

        pairs = list(combinations(range(len(found)), 2))
        bounded = all(bound(*pair, lack) is not None for pair in pairs for lack in ("meet", "join"))
        assert found.is_lattice == (bounded and len(set(extents)) == len(extents)), seed
        verdicts.add(found.is_lattice)
        if found.is_lattice:
            for pair in pairs:
                assert extents[found.meet(*pair)] == bound(*pair, "meet")
                assert frozenset(found.join(*(found[at] for at in pair)).extent) == bound(
                    *pair, "join"
                )
            continue
        one, other, lack = found.obstacle
        assert (
            extents[one] == extents[other] if lack == "order" else bound(one, other, lack) is None
        )
        with pytest.raises(tca.TcaError, match=f"C{one + 1} and C{other + 1} have no"):
            found.meet(0, 0)
    assert verdicts == ({True} if name == "object-oriented" else {True, False})


def test_the_verdict_is_printed(tca_command):
    run = "lattice", "example:mixed", "--encoding"
    assert "they form a lattice" in tca_command(*run, VARIANTS / "object-oriented.lp").out
    shown = tca_command(*run, VARIANTS / "minimal-generators.lp", "--format", "json").json()
    assert not shown["is_lattice"] and shown["obstacle"]["lack"] == "order"


@pytest.mark.parametrize("path", sorted(VARIANTS.iterdir()), ids=lambda path: path.stem)
def test_labels_read_as_the_legend_says(path):
    for seed in range(5, 20):
        found = tca.build_lattice(context_pair(seed)[0], encoding=path)
        legend = tca.draw(found, labels="reduced").text("dot")
        assert ("Attributes are inherited downwards" in legend) == (found.inheritance == "down")

        def items(side):
            parts = side if isinstance(side, tca.Parts) else [side]
            return {(at, name) for at, part in enumerate(parts) for name in part}

        extents = [set(concept.extent) for concept in found]
        for node, concept in enumerate(found):
            below = [at for at, each in enumerate(extents) if each < extents[node]]
            above = [at for at, each in enumerate(extents) if each > extents[node]]
            heirs = [node, *{"down": above, "up": below, None: []}[found.inheritance]]
            read = set().union(*(items(found.labels[at].attributes) for at in heirs))
            assert read == items(concept.intent)


def test_object_oriented_attributes_are_inherited_upwards():
    found = tca.build_lattice(MIXED, encoding=VARIANTS / "object-oriented.lp")
    assert found.inheritance == "up" and found.labels[0].attributes == ()


@pytest.mark.parametrize("kind", ["classical", "oe", "ae"])
def test_a_copy_of_a_stock_encoding_gives_the_stock_results(kind):
    text = tca.stock_encoding(kind)
    for seed in range(5, 25):
        context, truth = context_pair(seed, decisions=1 + seed % 2)
        assert tca.check_consistency(context, encoding=text).consistent == truth.is_consistent(kind)
        ours = tca.find_reducts(context, preserve="lattice", encoding=text, monotone=seed % 2 == 0)
        assert list(ours) == list(tca.find_reducts(context, kind=kind))
        if kind == "classical":
            assert list(tca.find_rules(context, encoding=text)) == list(
                tca.find_rules(context, kind)
            )


def test_rules_and_reducts_of_a_variant(tmp_path):
    name = "three-way-object-oriented"
    for seed in range(5, 30):
        context, truth = context_pair(seed, decisions=1, most=6)
        conditions, decisions = (list(defined(name, side)) for side in truth.split())
        wanted = {
            (tuple(premise), tuple(conclusion))
            for x, *premise in conditions
            for y, *conclusion in decisions
            if x == y and x and x != truth.objects and any(premise) and any(conclusion)
        }
        rules = tca.find_rules(context, encoding=VARIANTS / f"{name}.lp")
        assert {tuple(tuple(map(numbers, side)) for side in rule[:2]) for rule in rules} == wanted
        assert rules.consistent == ({y for y, *_ in decisions} <= {x for x, *_ in conditions})
        tca.save(rules, tmp_path / "rules.json")
        assert tca.render(tca.load_rules(tmp_path / "rules.json")) == tca.render(rules)
        extents = {
            part: {x for x, *_ in defined(name, truth.part(part))}
            for part in reference.subsets(truth.attributes - truth.decisions)
        }
        reducts = reference.minimal(
            b for b in extents if extents[b] == extents[max(extents, key=len)]
        )
        found = tca.find_reducts(context, encoding=VARIANTS / f"{name}.lp")
        assert {numbers(each.attributes) for each in found} == reducts


def test_the_commands_take_a_variant(tca_command):
    run = (
        "example:decision-context",
        "--decision",
        "g,h,k",
        "--encoding",
        EXCEPTIONS,
        "--const",
        "k=0",
    )
    assert tca_command("consistent", *run).out == "consistent (exceptions.lp)\n"
    assert "d, e -> g" in tca_command("rules", *run).out
    assert "extents of exceptions.lp" in tca_command("reducts", *run, "--preserve", "lattice").out


def test_any_two_encodings_are_compared(tca_command, file_of):
    shuffled = INTERVAL.read_text().replace("#show lower/1.", "") + "#show lower/1."
    run = "encodings", "check", "--trials", "5"
    assert tca_command(*run, INTERVAL, file_of(shuffled, "same.lp")).status == 0
    stock = file_of(tca.stock_encoding("classical"), "stock.lp")
    assert tca_command(*run, EXCEPTIONS, stock, "--const", "k=0").status == 0
    differing = tca_command(*run, EXCEPTIONS, stock)
    assert differing.status == 1 and "only stock.lp: {}  {a}" in differing.out
    published = ROOT / "examples/criteria/published-blocks.lp"
    assert tca_command(*run, ROOT / "encodings/reducts/positive-region.lp", published).status == 1
    assert "name another encoding" in tca_command(*run, INTERVAL).err
