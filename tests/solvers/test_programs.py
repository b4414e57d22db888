import shutil
from itertools import product

import clingo
import pytest
from support import ROOT, as_sets, context_pair

import tca_asp as tca
from tca_asp import reference
from tca_asp.solvers import encodings

MIXED = tca.read_context("example:mixed")
VARIANTS = ROOT / "examples" / "variants"


def test_the_stock_encodings_are_unedited_and_no_package():
    assert {
        kind: encodings.digest(kind) for kind in encodings.STOCK_DIGESTS
    } == encodings.STOCK_DIGESTS
    assert not (ROOT / "encodings" / "__init__.py").exists()


@pytest.mark.parametrize("kind", encodings.STOCK_DIGESTS)
def test_facts_and_a_stock_encoding_run_in_plain_clingo(kind):
    context, truth = context_pair(7, awkward=True, decisions=1)
    control = clingo.Control(["0"], logger=lambda _, message: pytest.fail(message))
    control.add(tca.to_facts(context, kind))
    control.load(str(ROOT / "encodings" / f"{kind}.lp"))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        assert sum(1 for _ in models) == len(truth.concepts(kind))


def test_an_edited_stock_encoding_is_never_bypassed(tmp_path, monkeypatch):
    large = tca.Context([[row % (column + 2) == 0 for column in range(12)] for row in range(3000)])
    assert tca.find_concepts(large, "classical").engine == "kernel"
    shutil.copytree(ROOT / "encodings", tmp_path / "encodings")
    monkeypatch.setattr(encodings, "bundled_folder", lambda name: tmp_path / name)
    with (tmp_path / "encodings" / "classical.lp").open("a") as file:
        file.write(":- intent(_).")
    found = tca.find_concepts(large, "classical")
    assert (len(found), found.engine, tca.count_concepts(large, "classical")) == (1, "solver", 1)
    assert "edited" in found.notes[-1]
    with pytest.raises(tca.TcaError, match="unedited"):
        tca.find_concepts(large, "classical", engine="kernel")


def test_where_counts_the_users_objects_and_names():
    for seed in range(4, 60, 5):
        context, truth = context_pair(seed, awkward=True)
        name = clingo.String(context.attributes[0])
        found = tca.find_concepts(
            context, where=[f":- not negative({name}).", ":- #count{O : extent(O)} < 2."]
        )
        assert {as_sets(c, context) for c in found} == {
            (x, i) for x, i in truth.concepts("oe") if len(x) > 1 and 0 in i[1]
        }


def test_best_gives_all_optimal_answers():
    found = tca.find_concepts(
        MIXED, where=":- not positive(_). #maximize{1,O : extent(O)}.", best=True
    )
    assert ([c.extent for c in found], found.optimal, found.costs) == (
        [("1", "2"), ("3", "4")],
        True,
        (-2,),
    )
    assert len(tca.find_concepts(MIXED, where="#maximize{1,O : extent(O)}.")) == 11


def test_includes_constants_facts_and_free_choices(file_of):
    file_of(
        '\ufeff% größe\nprice("a", 5). price("b", 1). price("c", 2). price("d", 1).', "prices.lp"
    )
    main = file_of(
        '#include "prices.lp".\n#const most = 4 / 2.\n{ spare }.\n'
        ":- #sum{P,A : positive(A), price(A,P)} > most.",
        "main.lp",
    )
    assert tca.count_concepts(MIXED, include=main) == 9
    assert tca.find_concepts(MIXED, "classical", where='has("3", "a").', with_attributes="a")[
        0
    ].extent == ("3", "4")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p(1)) .", "syntax error"),
        (":- p(1)", "full stop"),
        ("p(X) :- not extent(X).", "unsafe variable 'X'"),
        (":- positiv(A).", "undefined predicate positiv/1"),
        (":- not has(_).", "undefined predicate has/1"),
        (':- not positive("aa").', "no attribute is named 'aa'; did you mean 'a'"),
        (':- not positive("1").', "no attribute is named '1'"),
        ('want("zz"). :- want(A), not positive(A).', "no attribute is named 'zz'"),
        ('cost("a",1). cost("zz",2). :- positive(A), cost(A,2).', "no attribute is named 'zz'"),
        ('up(A) :- positive(A). :- not up("zz").', "no attribute is named 'zz'"),
        ('#const t = "zz". :- not positive(t).', "no attribute is named 'zz'"),
        (':- positive("a";"zz").', "no attribute is named 'zz'"),
        ("w(1,5). :- #sum{W,O : extent(O), w(O,W)} > 4.", 'write "1"'),
        ("w(1..2). v(X) :- w(X). in(O) :- extent(O). :- in(O), v(P), O = P.", 'write "1"'),
        ('w("2"). w(1). :- extent(O), not w(O).', 'write "1"'),
        ('w(1). has(O,"a") :- w(O).', 'write "1"'),
        (":- extent(O), O > 2.", 'write "2"'),
        ("p(2147483648).", "2147483648 is past"),
        ("p(0xFFFFFFFF).", "0xFFFFFFFF is past"),
        ("#program later. :- extent(_).", "#program later is not available"),
        ("#include <incmode>.", "#include takes"),
        (":- not positive(a).", 'write "a"'),
        (":- positive(X), X = d.", 'write "d"'),
        (":- #count{X : extent(X)} < k.", "no #const"),
        (':- not -positive("b").', "undefined predicate -positive/1"),
        ("p(café).", "'é' can stand only inside"),
        ('p("\\é").', "escape"),
        ("#script (python)\nprint(1)\n#end.", "#script is not available"),
        ('#include "nowhere.lp".', "nowhere.lp: cannot be read"),
        (":- extent(O), O + 1 > 2.", "operation undefined"),
    ],
    ids=lambda value: value[:16],
)
def test_a_mistake_is_named_with_its_file_and_line(text, cause, file_of):
    first, second = file_of("a.\nb.\nc.\n", "first.lp"), file_of(f"% one\n{text}\n", "second.lp")
    with pytest.raises(tca.TcaError, match=f"second.lp:2: .*{cause}"):
        tca.find_concepts(MIXED, include=[first, second])


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("p(O) :- extent(O). #show p/1. #show q(O) : p(O). #show.", 11),
        ("{ spare }. #project spare/0.", 11),
        ("#program base. #defined absent/1. :- absent(_).", 11),
        ('note("zz", 7). level(a). :- not level(a).', 11),
        ("grade(low). grade(high). :- grade(G), G < high, not grade(G).", 11),
        (':- positive(A), A > "bb".', 6),
        ("n(1..2). :- #count{X : extent(X)} < 1, #sum{X : n(X)} = 3.", 10),
        ('item(none). item("1"). item("a"). :- positive(A), item(A).', 9),
        ("least(-2147483648). n(2). :- n(N), (-7 / N, -7 \\ N) != (-3, -1).", 11),
        ("p(" * 500 + "1" + ")" * 500 + ".", 11),
    ],
    ids=lambda value: str(value)[:16],
)
def test_valid_asp_runs(text, count):
    assert tca.count_concepts(MIXED, where=text) == count


def test_an_encoding_may_be_text():
    text = tca.stock_encoding("classical") + ':- not intent("b").'
    found = tca.find_concepts(MIXED, encoding=text)
    assert list(found) == list(tca.find_concepts(MIXED, "classical", with_attributes="b"))
    with pytest.raises(tca.TcaError, match=r"^encoding:1: syntax error"):
        tca.find_concepts(MIXED, encoding="extent(X) :- )).")


def variant(name, truth):
    def some(x):
        return frozenset(m for m in truth.attributes if any(truth.rows[g][m] for g in x))

    def gaps(x, a):
        return sum(not truth.rows[g][m] for g in x for m in a)

    pairs = list(product(reference.subsets(truth.objects), reference.subsets(truth.attributes)))
    if name == "object-oriented":
        return {
            (x, a)
            for x, a in pairs
            if x == {g for g in truth.objects if some([g]) & a}
            and a == truth.attributes - some(truth.objects - x)
        }
    if name == "property-oriented":
        return {
            (x, a)
            for x, a in pairs
            if a == some(x) and x == {g for g in truth.objects if some([g]) <= a}
        }
    if name == "exceptions":
        fitting = [(x, a) for x, a in pairs if gaps(x, a) <= 1]
        return {
            (x, a)
            for x, a in fitting
            if not any((x, a) != (y, b) and x <= y and a <= b for y, b in fitting)
        }
    return {
        (x, a)
        for x, a in pairs
        if x == truth.holders(a, True) and all(truth.holders(a - {m}, True) != x for m in a)
    }


@pytest.mark.parametrize(
    "name", ["exceptions", "minimal-generators", "object-oriented", "property-oriented"]
)
def test_each_variant_is_its_definition(name):
    path = VARIANTS / f"{name}.lp"
    for seed in range(20):
        context, truth = context_pair(seed, most=4)
        found = tca.build_lattice(context, encoding=path)
        assert {as_sets(c, context) for c in found} == variant(path.stem, truth), seed
        assert all(set(found[low].extent) < set(found[up].extent) for low, up in found.edges)


def test_the_check_finds_a_smallest_difference(file_of):
    stock = tca.stock_encoding("classical")
    assert tca.check_encoding(file_of(stock, "same.lp"), trials=20)
    check = tca.check_encoding(file_of(stock + ":- #count{A : intent(A)} = 3.", "other.lp"))
    assert (check.counterexample.shape, check.extra, len(check.missing)) == ((1, 3), (), 1)
