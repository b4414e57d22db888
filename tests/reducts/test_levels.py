"""The optimal scales of multi-scale tables."""

import random
from fractions import Fraction

import pytest
from reduct_checks import assert_everything_works, sets
from support import numbers

import tca_asp as tca
from tca_asp import reference

LEVELS = ["country<region<town", "half<quarter"]
BETA, EPSILON, THRESHOLDS = Fraction(2, 3), Fraction(1, 3), (Fraction(2, 3), Fraction(1, 4))
CRITERIA = [
    *({"preserve": name, "beta": BETA} for name in ("upper", "lower", "pessimistic-lower", "dependency")),
    *({"preserve": name} for name in ("blocks", "positive-region", "generalized-decision")),
    *({"preserve": name} for name in ("distribution", "max-distribution")),
    *({"preserve": name, "epsilon": EPSILON} for name in ("positive-region", "gini", "entropy")),
    {"preserve": "regions", "thresholds": THRESHOLDS},
]  # fmt: skip


def names(reducts):
    return [each.attributes for each in reducts]


def multi_scale(seed, gaps=False):
    """A table with its columns in any order, the reference's, its attributes and their levels."""
    chance = random.Random(seed)
    height, depths = chance.randint(4, 12), [chance.randint(2, 3), chance.randint(1, 3), 1, 1]
    places = chance.sample(range(sum(depths)), sum(depths))
    attributes, cells = [[places.pop() for _ in range(depth)] for depth in depths], {}
    for levels in attributes:
        finest = chance.choices(range(2 ** len(levels)), k=height)
        for up, at in enumerate(reversed(levels)):
            cells[at] = [f"v{value >> up}" for value in finest]
        if gaps and len(levels) == 1:
            cells[at] = [chance.choice([cell, cell, cell, "*", "*", "?"]) for cell in cells[at]]
    decisions = chance.choices("AB", k=height)
    columns = {f"m{at}": cells[at] for at in sorted(cells)}
    table = tca.DecisionTable(columns | {"d": decisions}, "d", id="none", missing="lost")
    plain = reference.Table(list(zip(*columns.values())), len(columns), decisions)
    chains = ["<".join(f"m{at}" for at in each) for each in attributes if len(each) > 1]
    return table, plain, attributes, chains


def assert_every_query_works(table, wanted, seed, engine, **definition):
    width, chance = len(table.attributes), random.Random(seed)
    assert_everything_works(table, wanted, width, seed, engine, **definition)
    for _ in range(4):
        (need, barred), most = chance.sample(range(width), 2), chance.randint(1, 3)
        for query, fits in [
            ({"forbid": f"m{barred}"}, [each for each in wanted if barred not in each]),
            ({"require": f"m{need}"}, [each for each in wanted if need in each]),
            ({"max_size": most}, [each for each in wanted if len(each) <= most]),
        ]:
            query |= definition | {"engine": engine}
            assert sets(tca.find_reducts(table, **query)) == sorted(map(sorted, fits))
            least = [each for each in fits if len(each) == min(map(len, fits))]
            assert sets(tca.find_reducts(table, shortest=True, **query)) == sorted(
                map(sorted, least)
            )


@pytest.mark.parametrize("definition", CRITERIA, ids=str)
def test_every_criterion_agrees_with_the_reference(definition):
    name, beta = definition["preserve"], definition.get("beta", THRESHOLDS)
    for seed in range(12):
        gaps = seed % 2 and name not in ("gini", "entropy")
        table, plain, attributes, levels = multi_scale(seed, gaps)

        def keeps(columns, plain=plain):
            if "epsilon" in definition:
                return plain.is_within(columns, name, EPSILON)
            return plain.kept(columns, name, beta) == plain.kept(plain.columns, name, beta)

        wanted = reference.optimal_scales(attributes, keeps)
        has_clauses = not gaps and "epsilon" not in definition and name != "dependency"
        for engine in ["solver", "kernel"] if has_clauses else ["auto"]:
            assert_every_query_works(table, wanted, seed, engine, levels=levels, **definition)


@pytest.mark.parametrize("monotone", [False, True])
def test_a_function(monotone):
    def region(part):
        return tca.approximate(part).positive_region

    for seed in range(5):
        table, plain, attributes, levels = multi_scale(seed)
        wanted = reference.optimal_scales(
            attributes, lambda b, t=plain: t.memberships(b) == t.memberships(t.columns)
        )
        definition = {"levels": levels, "preserve": region, "monotone": monotone}
        assert_every_query_works(table, wanted, seed, "auto", **definition)


@pytest.mark.parametrize("engine", ["solver", "kernel"])
def test_a_level_meets_an_encodings_clauses_for_the_coarser_ones(engine):
    encoding = 'discerns(1, ("country"; "quarter")). discerns(2, ("region"; "half")).'
    table = tca.read_table("example:scales")
    found = tca.find_reducts(table, encoding=encoding, levels=LEVELS, engine=engine)
    assert names(found) == [("region",), ("quarter",), ("country", "half")]


def test_the_cheapest_come_first_whatever_the_levels_cost():
    for seed in range(60):
        table, _, _, levels = multi_scale(seed)
        chance = random.Random(seed)
        query = {
            "levels": levels,
            "cost": {name: chance.randint(0, 9) for name in table.attributes},
        }
        costs = [each.cost for each in tca.iter_reducts(table, **query)]
        assert costs == [each.cost for each in tca.find_reducts(table, **query)]


def test_the_worked_values():
    table = tca.read_table("example:scales")
    assert names(tca.find_reducts(table)) == [("region",), ("town",), ("country", "quarter")]
    assert names(tca.find_reducts(table, levels=LEVELS)) == [("region",), ("country", "quarter")]
    verdict = tca.check_reduct(table, "town", levels=LEVELS)
    assert (verdict.preserves, verdict.spare, verdict.smaller) == (True, (), ("region",))
    verdict = tca.check_reduct(table, "country, region", levels=LEVELS)
    assert (verdict.spare, verdict.smaller) == (("country",), ("region",))


def test_a_timeout_gives_a_choice_that_passes():
    table, _, attributes, levels = multi_scale(3)
    found = tca.find_reducts(table, levels=levels, timeout=1e-9)
    assert not found.complete and found
    for each in found:
        assert tca.check_reduct(table, each.attributes, levels=levels).preserves
        assert all(len(numbers(each.attributes) & set(own)) <= 1 for own in attributes)


def test_no_guess_cuts_a_level_or_sets_it_aside(tca_command, file_of):
    rows = "".join(f"n{at},{at // 2 + 0.5},{at // 20},{'pq'[at // 2 % 2]}\n" for at in range(80))
    path = file_of("name,size,band,class\n" + rows, "sizes.csv")
    table = tca.read_table(path)
    assert "name" not in table.attributes and table.conditions[0].schema.cuts
    assert names(tca.find_reducts(table, levels="band<size<name")) == [("size",)]
    assert tca_command("reducts", path, "--levels", "band<size<name").out.startswith("{size}\n1 ")
    with pytest.raises(tca.TcaError, match="'size' was cut"):
        tca.find_reducts(table.take_conditions([0, 1]), levels="band<size")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("scales --levels town<region", "rows '1' and '2' share 'north', but have 'Ayr' and 'Ely'"),
        ("scales --levels country<region --levels country<town", "'country' twice"),
        ("scales --levels country<regoin", "did you mean 'region'"),
        ("scales --levels country", "two or more columns"),
        ("scales --levels place=country<region", "two or more columns"),
        ("scales --levels sales<town", "its role is decision"),
        ("scales --levels country<town --ignore town", "its role is left out"),
        ("scales --levels country<town --greedy", "--greedy plays no part"),
        ("scales --levels country<town --published", "--published plays no part"),
        ("scales --levels country<town --relation fuzzy", "--relation plays no part"),
        ("scales --levels country<town --preserve lattice", "a criterion of a table"),
        ("scales --levels country<town --preserve incidence", "a criterion of a table"),
        ("cars --levels P<S", "don't-care or lost cell"),
    ],
)
def test_a_refusal_names_its_cause(words, cause, tca_command):
    result = tca_command("reducts", *f"example:{words}".split())
    assert result.status == 2 and cause in result.err and result.err.count("\n") == 1
