from itertools import permutations, product

import pytest
from support import ROOT

import tca_asp as tca

DOMINANCE = ROOT / "encodings/reducts/dominance.lp"
POSITIVE = ROOT / "encodings/reducts/positive-region.lp"
RISING = """discerns((X, Y), C) :-
    class_rank(X, D), class_rank(Y, E), D < E, rank(X, C, V), rank(Y, C, W), V {} W."""


def test_each_ordered_table_comes_once():
    def form(columns, labels):
        return min(
            tuple(sorted(zip(*order, labels))) for order in permutations(map(tuple, columns))
        )

    found = [
        form(table.numbers().T.tolist(), [int(table.classes[at]) for at in table.labels])
        for table in tca.small_tables(3, 2, values=3, classes=3, ordered=True)
        if table.numbers().shape == (3, 2)
    ]
    ranks = [each for each in product((1, 2, 3), repeat=3) if len(set(each)) == max(each)]
    assert sorted(found) == sorted({form((a, b), d) for a, b, d in product(ranks, repeat=3)})


def test_a_false_claim_about_order_is_refuted():
    def never_opposed(table):
        pairs = zip(table.numbers()[:, 0].tolist(), table.decisions[0].numbers().tolist())
        return sorted(pairs) != [(1, 2), (2, 1)]

    assert tca.find_counterexample(
        never_opposed, tca.small_tables(2, 1, ordered=True)
    ).counterexample
    check = tca.check_encoding(RISING.format("<"), other=RISING.format("!="), trials=0)
    assert len(check.counterexample) == 2


def test_a_true_claim_about_order_stands():
    either = RISING.format("<") + RISING.format(">")
    assert tca.check_encoding(either, other=RISING.format("!="), cells="known", trials=5)


def test_the_matrix_of_dominance_is_right(tca_command):
    options = "--relation", "dominance", "--preserve", "generalized-decision", "--trials", "20"
    result = tca_command("encodings", "check", DOMINANCE, *options)
    assert result.status == 0 and "* cells" in result.out and "lost" not in result.out
    assert result.out.endswith("same: tables that differ only in the order of rows and columns\n")


@pytest.mark.parametrize("relation", ["dominance", "fuzzy", tca.Neighborhood(0.6)])
def test_equality_is_no_other_relation(relation):
    assert not tca.check_encoding(POSITIVE, relation=relation)


def test_thresholds_reach_the_definition():
    check = tca.check_encoding(POSITIVE, thresholds=(0.6, 0.3))
    assert not check and "three regions" in check.against


@pytest.mark.parametrize("turned", [None, "absences", "absences,result"])
@pytest.mark.parametrize("categories", [None, "absences"])
def test_an_encoding_gets_the_ranks_of_dominance(turned, categories):
    table = tca.read_table("example:pupils", order="bad<medium<good", categories=categories)
    relation = tca.Dominance(turned)
    theirs = tca.find_reducts(table, encoding=DOMINANCE, relation=relation)
    right = tca.find_reducts(table, preserve="generalized-decision", relation=relation)
    assert {each.attributes for each in theirs} == {each.attributes for each in right}


def test_facts_rank_the_uncut_numbers(tca_command, file_of):
    path = file_of("x,d\n0.5,1\n1.5,1\n2.5,2\n?,2\n", "t.csv")
    facts = tca_command("facts", path, "--relation", "dominance", "--lower-is-better", "x").out
    assert {'rank("1","x",2).', 'rank("2","x",1).', 'dont_care("4","x").'} <= set(facts.split())


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["facts", "example:fuzzy", "--relation=neighborhood", "--radius=1"], "--radius plays no"),
        (["facts", "example:fuzzy", "--relation=fuzzy", "--kind=oe"], "--relation plays no"),
        (["facts", "example:pupils", "--relation=dominance"], "--order"),
        (
            [
                "reducts",
                "example:fuzzy",
                "--encoding",
                POSITIVE,
                "--relation=fuzzy",
                "--t-norm=min",
            ],
            "--t-norm plays no",
        ),
        (
            ["encodings", "check", DOMINANCE, "--relation=dominance", "--lower-is-better=a1"],
            "--lower-is-better plays no",
        ),
    ],
)
def test_what_has_no_effect_is_refused(words, said, tca_command):
    result = tca_command(*words)
    assert result.status == 2 and said in result.err
