"""Every named criterion against its plain definition, and against the worked values."""

from fractions import Fraction

import numpy as np
import pytest
from reduct_checks import assert_everything_works, assert_the_clauses_give
from support import DATA, context_pair, expected, needs_shared, numbers, table_pair

import tca_asp as tca
from tca_asp.base.deadline import Deadline
from tca_asp.reducts import roles
from tca_asp.rough import characteristic
from tca_asp.solvers import engines

USUAL = [
    "positive-region",
    "generalized-decision",
    "distribution",
    "max-distribution",
    "dependency",
]
OF_CONTEXTS = ["lattice", "granules", "consistency"]
KINDS = ["classical", "oe", "ae"]


def spelt(reducts):
    return " ".join(
        sorted(("".join(each.attributes) for each in reducts), key=lambda s: (len(s), s))
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("preserve", OF_CONTEXTS)
def test_reducts_of_contexts(preserve, kind, monkeypatch):
    for seed in range(70):
        monkeypatch.setattr(engines, "LITTLE_COMPARING", seed % 2 * 1000)
        decisions = 1 + seed % 3 if preserve == "consistency" else seed % 3 // 2
        context, truth = context_pair(seed, decisions=decisions, most=7)
        if seed == 1:
            continue
        wanted, width = truth.reducts(preserve, kind), len(truth.attributes - truth.decisions)
        assert_everything_works(context, wanted, width, seed, preserve=preserve, kind=kind)
        assert_the_clauses_give(context, wanted, width, preserve=preserve, kind=kind)


@pytest.mark.parametrize(("stars", "lost"), [(0, 0), (0.2, 0), (0.15, 0.2)])
@pytest.mark.parametrize("preserve", USUAL)
def test_the_usual_reducts(preserve, stars, lost, monkeypatch):
    monkeypatch.setattr(characteristic, "_SETS_AT_A_TIME", 3)
    for seed in range(60):
        monkeypatch.setattr(engines, "LITTLE_COMPARING", seed % 2 * 1000)
        table, truth = table_pair(seed, stars, lost, most=14)
        beta = Fraction(("1", "2/3", "0.6", "0.75")[seed % 4] if preserve == "dependency" else 1)
        wanted, width = truth.reducts(preserve, beta), len(truth.columns)
        assert_everything_works(table, wanted, width, seed, preserve=preserve, beta=beta)
        if preserve in USUAL[:2] or (beta == 1 and not stars):
            assert_the_clauses_give(table, wanted, width, preserve=preserve)
        if preserve != "dependency":
            now, before = (truth.kept(b, preserve, beta) for b in (frozenset([0]), truth.columns))
            changed = tca.check_reduct(table, ["m0"], preserve=preserve).changed
            assert numbers(changed) == {x for x in truth.objects if now[x] != before[x]}


@pytest.mark.parametrize("preserve", ["gini", "entropy"])
def test_reducts_within_epsilon(preserve):
    for seed in range(120):
        table, truth = table_pair(seed, 0, 0, most=14)
        epsilon = Fraction(("0", "1/2", "1", "0.2", "1/3", "0.75")[seed % 6])
        wanted, width = truth.approximate_reducts(preserve, epsilon), len(truth.columns)
        assert_everything_works(table, wanted, width, seed, preserve=preserve, epsilon=epsilon)


@pytest.mark.parametrize("preserve", ["gini", "entropy"])
def test_disorder_exactly_at_the_bound_is_within_it(preserve):
    """Column a leaves half the rows evenly mixed, which is half the disorder by either measure."""
    table = tca.DecisionTable(
        {"a": list("ppqrppqr"), "b": list("stststst"), "c": list("uvwxuvwx"), "d": list("ABAB" * 2)}
    ).take_conditions([0, 2])
    assert spelt(tca.find_reducts(table, preserve=preserve, epsilon=0.5)) == "a c"
    assert spelt(tca.find_reducts(table, preserve=preserve, epsilon="0.49999999999999999")) == "c"


def test_the_regions_and_approximations_by_characteristic_sets(monkeypatch):
    monkeypatch.setattr(characteristic, "_SETS_AT_A_TIME", 2)
    for seed in range(1, 150):
        table, truth = table_pair(seed, 0.2 * (seed % 3 > 0), 0.2 * (seed % 3 > 0))
        beta = Fraction(2, 3) if seed % 2 else 1
        result, sets_of = (
            tca.approximate(table, beta),
            {x: truth.matching(x, truth.columns) for x in truth.objects},
        )
        region = set()
        for name, members in truth.classes.items():
            share = {x: truth.shares(each)[name] for x, each in sets_of.items()}
            lower = {x for x in share if share[x] >= beta}
            upper = {x for x in share if share[x] > 1 - beta}
            region |= lower
            assert [*map(numbers, result.singleton[name])] == [lower, upper]
            assert [*map(numbers, result.regions[name])] == [
                lower,
                upper - lower,
                set(share) - upper,
            ]
            for bounds, among in ((result.subset, truth.objects), (result.concept, members)):
                unions = [
                    set().union(*(sets_of[x] for x in side & among)) for side in (lower, upper)
                ]
                assert [*map(numbers, bounds[name])] == unions
        assert numbers(result.positive_region) == region
        assert result.dependency == Fraction(len(region), len(table))


@pytest.mark.parametrize(
    ("name", "preserve", "reducts"),
    [
        ("lattice-reducts", "lattice", ["acd bcd", "ace ade bce bde", "acde bcde"]),
        ("lattice-reducts", "granules", ["acd bcd cde", "ac ad ae bc bd be ce de", "acde bcde"]),
        ("mixed", "lattice", ["abcd", "abd acd", "abcd"]),
        ("mixed", "granules", ["abcd", "abd acd", "abcd"]),
        ("decision-context", "consistency", ["adf bdf cdef", "acf adf bcf bdf", "adf bdf"]),
    ],
)
def test_worked_contexts(name, preserve, reducts):
    context = tca.read_context(f"example:{name}", decision="g,h,k" if "decision" in name else None)
    assert [spelt(tca.find_reducts(context, preserve=preserve, kind=k)) for k in KINDS] == reducts


@pytest.mark.parametrize(
    ("name", "reducts"),
    [
        ("cars", ["SX", "SX", "PSX", "PSX", "PSX"]),
        ("flu", ["HeadacheCough"] * 2 + ["TemperatureHeadacheCough"] * 2 + ["TemperatureHeadache"]),
        (
            "twelve",
            ["bdfg cdefg"] * 2
            + ["abdfgh acdefgh", "abdfgh adefgh", "ab af bg ef acg aeg cdg dgh egh adeh bdfh"],
        ),
    ],
)
def test_worked_tables(name, reducts):
    table = tca.read_table(f"example:{name}")
    found = [tca.find_reducts(table, 0.6 if each == "dependency" else 1, each) for each in USUAL]
    assert [*map(spelt, found)] == reducts


def test_worked_gini():
    found = tca.find_reducts(tca.read_table("example:weather"), preserve="gini", epsilon=0.5)
    assert [each.attributes for each in found] == [("outlook", "humidity"), ("outlook", "windy")]


@needs_shared
@pytest.mark.parametrize(
    "row", expected("context-reducts.tsv"), ids=lambda r: r["file"] + r["kind"]
)
def test_expected_lattice_reducts(row, tca_command):
    run = ["reducts", DATA / "contexts" / row["file"], "--kind", row["kind"], "--format", "json"]
    whole, first = tca_command(*run).json(), tca_command(*run, "--limit", "1").json()
    sizes = [len(each["attributes"]) for each in whole["reducts"]]
    assert (len(sizes), min(sizes)) == (int(row["reducts"]), int(row["shortest"]))
    for role in ("core", "relative", "unnecessary"):
        assert len(whole[role]) == int(row[role]) and first[role] == whole[role]


def test_consistency_does_not_list_the_decisions_lattice():
    """Forty classes have 2 ** 40 OE extents."""
    rows = np.arange(120)
    table = tca.DecisionTable(
        {"a": rows % 5, "b": rows % 2, "c": rows % 3 > 0, "d": rows % 40}, "d"
    )
    found = tca.find_reducts(table, preserve="consistency", timeout=60)
    assert found.complete and found.unnecessary == ("c",)


def test_roles_from_clauses_that_contain_others():
    clauses = np.array([[0b11110], [0b00110], [0b01011], [0b00001]], np.uint64)
    assert roles.from_clauses(clauses, 5, Deadline()) == (0b001, 0b111)


def test_plain_crosses_keep_their_lattice_by_default(tca_command):
    tca_command("convert", "example:lattice-reducts", "plain.cxt")
    assert "4 reducts for the OE lattice" in tca_command("reducts", "plain.cxt").out
    assert "OE lattice" in tca_command("reducts", "plain.cxt", "--only", "a,b").out
    assert "upper distribution" in tca_command("reducts", "plain.cxt", "--decision", "e").out
    assert "upper distribution" in tca_command("reducts", "example:lattice-reducts").out
    for options in ({}, {"only": "a,b"}):
        assert tca.find_reducts(tca.read_context("plain.cxt", **options)).preserve == "lattice"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--preserve positive-region --beta 0.7", "--beta plays no part"),
        ("--epsilon 0.1", "--epsilon plays no part"),
        ("--preserve upper --kind oe", "--kind plays no part"),
        ("--preserve lattice --kind merged", "--kind must be one of"),
        ("--preserve gini", "need a partition"),
        ("--preserve gini --epsilon 2", "from 0 to 1"),
        ("--preserve distribution --published", "--published plays no part"),
        ("--scale ordinal", "--scale plays no part"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(options, message, tca_command):
    result = tca_command("reducts", "example:cars", *options.split())
    assert result.status == 2 and message in result.err


def test_a_criterion_without_clauses_has_no_matrix(tca_command):
    result = tca_command("discernibility", "example:cars", "--preserve", "distribution")
    assert result.status == 2 and "no set of clauses" in result.err
