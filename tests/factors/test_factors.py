"""Concept reducts and factors, against the reference and against published ranks."""

import numpy as np
import pytest
from support import DATA, as_sets, context_pair, expected, needs_shared

import tca_asp as tca
from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.factors import search
from tca_asp.factors.cells import Clarified
from tca_asp.factors.greedy import grecond

KINDS = ["classical", "oe", "ae"]
MIXED = tca.read_context("example:mixed")


def rebuilt(factors):
    """The crosses and the lacks that the factors state, and the share of the cells after each."""
    context = factors.context
    rows = {name: at for at, name in enumerate(context.objects)}
    columns = {name: at for at, name in enumerate(context.attributes)}
    cells, counts = np.zeros((2, *context.shape), bool), []
    count = 0
    for extent, intent in factors:
        for sign in range(1 if factors.kind == "classical" else 2):
            objects, attributes = (
                s[sign] if isinstance(s, tca.Signed) else s for s in (extent, intent)
            )
            places = [rows[name] for name in objects], [columns[name] for name in attributes]
            count += np.count_nonzero(~cells[sign][np.ix_(*places)])
            cells[sign][np.ix_(*places)] = True
        counts.append(count)
    return cells, [count / counts[-1] for count in counts]


def assert_rebuilds(factors):
    (has, lacks), shares = rebuilt(factors)
    assert (has == factors.context.has).all()
    assert factors.kind == "classical" or (lacks == factors.context.lacks).all()
    assert factors.coverage == pytest.approx(shares)
    gains = np.diff([0, *shares])
    assert (gains > 0).all() and (np.diff(gains) < 1e-12).all()


@pytest.mark.parametrize("kind", KINDS)
def test_reducts_and_factors_are_those_of_the_definition(kind, monkeypatch):
    for seed in range(50):
        context, truth = context_pair(seed, most=5 if kind == "classical" else 4)
        wanted = truth.concept_reducts(kind)
        least, lattice = min(map(len, wanted)), tca.build_lattice(context, kind)

        def concepts(names, lattice=lattice, context=context):
            return frozenset(as_sets(lattice[int(name[1:]) - 1], context) for name in names)

        definition = {
            "preserve": "incidence",
            "kind": kind,
            "engine": ("solver", "kernel")[seed % 2],
        }
        found = tca.find_reducts(context, **definition)
        assert {concepts(each.attributes) for each in found} == wanted and len(found) == len(wanted)
        shortest = tca.find_reducts(context, shortest=True, **definition)
        assert list(shortest) == [each for each in found if len(each.attributes) == least], seed
        assert concepts(shortest.core) == frozenset.intersection(*wanted)
        assert concepts(shortest.core + shortest.relative) == frozenset.union(*wanted)
        monkeypatch.setattr(search, "_BITS_AT_ONCE", seed % 2 * 10**6)
        factors = tca.find_factors(context, kind)
        assert frozenset(as_sets(each, context) for each in factors) in wanted
        assert (len(factors), factors.lower_bound, factors.optimal) == (least, least, True), seed
        assert_rebuilds(factors)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(14, 9), (8, 13)])
def test_without_the_lattice_the_cover_is_no_larger_than_greconds(shape, kind, monkeypatch):
    for seed in range(5):
        context = tca.random_context(*shape, 0.6, unknown=0.1, seed=seed)
        exact = tca.find_factors(context, kind)
        with monkeypatch.context() as patch:
            patch.setattr(limits, "LISTING", 3)
            rough = tca.find_factors(context, kind)
        greedy = grecond(Clarified(context.incidence(tca.Kind(kind))), Deadline())
        assert rough.lower_bound <= len(exact) and exact.lower_bound <= len(rough) <= len(greedy)
        assert_rebuilds(rough)


def test_a_timeout_still_gives_a_cover():
    factors = tca.find_factors(tca.random_context(30, 20, 0.6), timeout=0)
    assert factors.stopped == "timeout" and not factors.optimal and factors.lower_bound >= 1
    assert_rebuilds(factors)


@pytest.mark.parametrize(
    "row", expected("concept-reducts.tsv"), ids=lambda row: row["file"] + row["kind"]
)
def test_expected_concept_reducts(row):
    context = tca.read_context(DATA / row["file"])
    found = tca.find_reducts(context, preserve="incidence", kind=row["kind"])
    roles = found.core, found.relative, found.unnecessary
    counts = map(len, (found.concepts, found, *roles, found[0].attributes))
    assert list(counts) == [int(value) for value in [*row.values()][2:]]


@pytest.mark.parametrize("row", expected("factors.tsv"), ids=lambda row: row["file"])
def test_expected_ranks(row):
    context = tca.read_context(DATA / row["file"])
    factors = tca.find_factors(context, "classical")
    assert factors.optimal and len(factors) == factors.lower_bound == int(row["rank"])
    assert_rebuilds(factors)
    if row["grecond"]:
        assert len(grecond(Clarified(context.has), Deadline())) == int(row["grecond"])


@needs_shared
def test_the_shortest_concept_reduct_has_the_rank():
    zoo = tca.read_context(DATA / "tables/zoo.arff")
    found = tca.find_reducts(zoo, preserve="incidence", kind="classical", shortest=True, limit=1)
    assert len(found[0].attributes) == found.lower_bound == len(tca.find_factors(zoo, "classical"))
    assert found.relative is not None


def test_queries_name_concepts_as_the_lattice_does(tca_command):
    found = tca.find_reducts(MIXED, preserve="incidence", require="C4", forbid="C2", shortest=True)
    assert found and all("C4" in each.attributes and "C2" not in each.attributes for each in found)
    assert tca.check_reduct(MIXED, "C7, C8, C9, C10", preserve="incidence")
    assert tca.check_reduct(MIXED, "C7, C8, C9", preserve="incidence").lacking == ("C10",)
    lattice = tca_command("lattice", "example:mixed").out.splitlines()[1:]
    shown = tca_command("reducts", "example:mixed", "--preserve", "incidence").out.splitlines()[
        -11:
    ]
    assert all(line.startswith(own) for line, own in zip(lattice, shown))


@pytest.mark.parametrize("kind", KINDS)
def test_the_representative_concept_matrix(kind):
    result = tca.discernibility(MIXED, preserve="incidence", kind=kind)

    def holds(side, name):
        return name in ((*side[0], *side[1]) if isinstance(side, tca.Signed) else side)

    for row, entries in zip(result.rows, result.matrix):
        for column, entry in zip(result.columns, entries):
            assert entry == tuple(
                f"C{at + 1}"
                for at, (extent, intent) in enumerate(result.concepts)
                if holds(extent, row) and holds(intent, column)
            )


def test_too_large_a_lattice_is_pointed_to_factors(monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 10)
    with pytest.raises(tca.TooLarge, match="find_factors"):
        tca.find_reducts(MIXED, preserve="incidence")
