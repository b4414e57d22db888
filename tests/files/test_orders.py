import json
import re

import pytest

import tca_asp as tca

GRADES = "bad<medium<good"


def ordered(table):
    columns = (*table.conditions, *table.decisions)
    return {each.name: tuple(each.values) for each in columns if each.schema.order}


@pytest.mark.parametrize(
    ("cells", "order", "values"),
    [
        (["good", "bad", "?", "NA", "", "*"], GRADES, ("bad", "good")),
        (["Good", " BAD ", "Good", "good"], " bad < medium < good ", ("BAD", "Good")),
        (["very  good", "bad"], ["x=bad<Very Good"], ("bad", "very  good")),
        (["A", "a", "B"], "x=a<A<b", ("a", "A", "B")),
        (["好", "差", "中"], "x＝差＜中＜好", ("差", "中", "好")),
        ([">50K", "<=50K"], 'x="<=50K"<">50K"', ("<=50K", ">50K")),
        ([">50K", "<=50K"], {"x": ["<=50K", ">50K"]}, ("<=50K", ">50K")),
        (["no", "yes"], "x=yes<no", ("yes", "no")),
        ([1.0, 2.0, None, 3.0], {"x": [3, 1.0, 2]}, ("3", "1", "2")),
        (["5more", "2", "4"], {"x": "2<3<4<5more"}, ("2", "4", "5more")),
        (["low", "NA"], "NA<low", ("NA", "low")),
        (["bad", "good"], [GRADES, "x=good<bad"], ("good", "bad")),
        (["bad", "good"], [GRADES, "bad<good"], ("bad", "good")),
    ],
)
def test_values_are_ordered(cells, order, values):
    data = {"x": cells, "d": ["p", "q", "p", "q", "p", "q"][: len(cells)]}
    assert ordered(tca.DecisionTable(data, order=order)) == {"x": values}


@pytest.mark.parametrize(
    ("orders", "said"),
    [
        (["maths=bad<good"], "medium.*not in its --order"),
        (["bad<good<Bad"], "twice"),
        ([GRADES, "good<medium<bad"], "maths.*disagree"),
        ([f"maths={GRADES}", "maths=good<medium<bad"], "disagree"),
        ([f"math={GRADES}"], "maths"),
        (["low<high"], "no column"),
        (["good>bad"], "two or more"),
        (["pay=<=50K<>50K"], "quotes"),
        (["?<bad"], "missing"),
    ],
)
def test_a_bad_order_gets_one_line(orders, said, tca_command):
    result = tca_command("inspect", "example:pupils", *(f"--order={each}" for each in orders))
    assert result.status == 2 and len(result.err.splitlines()) == 1
    assert re.search(said, result.err)


@pytest.mark.parametrize("preserve", ["positive-region", "generalized-decision"])
def test_the_pupils_reducts(preserve):
    table = tca.read_table("example:pupils", order=GRADES, categories="essay")
    relation = tca.Dominance(lower_is_better="absences")
    found = tca.find_reducts(table, preserve=preserve, relation=relation)
    assert {each.attributes for each in found} == {("physics", "essay"), ("essay", "absences")}


def test_scales_and_inspection_show_the_order(tca_command):
    context = tca.read_context("example:pupils", only="maths", order=GRADES, scale="ordinal")
    assert context.attributes == ("maths>=medium", "maths>=good")
    assert "bad < medium < good" in tca_command("inspect", "example:pupils", "--order", GRADES).out


def test_an_order_of_no_and_yes_changes_nothing():
    data = {"x": ["yes", "no"], "y": ["p", "q"]}
    assert tca.Context(data, order="x=no<yes") == tca.Context(data)


def test_only_an_order_that_names_it_takes_the_rows_numbers():
    data = {"U": [1, 2, 3], "x": [3, 1, 2], "d": [*"ppq"]}
    assert tca.DecisionTable(data, order="3<2<1").attributes == ("x",)
    assert tca.DecisionTable(data, order="U=3<2<1").attributes == ("U", "x")


def test_declared_nominals_are_ordered(file_of):
    text = (
        "@relation r\n@attribute doors {5more,2,3}\n@attribute c {p,q}\n@data\n5more,p\n2,q\n?,q\n"
    )
    table = tca.read_table(file_of(text, "r.arff"), order=["doors=2<3<4<5more", "q<p"])
    assert ordered(table) == {"doors": ("2", "5more"), "c": ("q", "p")}


@pytest.mark.parametrize("order", [GRADES, f"x={GRADES}"])
def test_json_keeps_the_order_and_the_role(order, file_of, tmp_path):
    source = file_of("x,b,d\nGood,u,p\nbad,u,q\nmedium,v,p\nNA,v,q\ngood,v,q\n", "t.csv")
    tca.convert(source, tmp_path / "t.json", order=order)
    told, saved = tca.read_table(source, order=order), tca.read_table(tmp_path / "t.json")
    assert ordered(told) == ordered(saved) == {"x": ("bad", "medium", "Good")}
    assert told.conditions[0].codes.tolist() == saved.conditions[0].codes.tolist()
    with pytest.raises(tca.TcaError, match="cannot hold order"):
        tca.convert(source, tmp_path / "u.csv", order=order)


def test_rules_place_a_value_that_they_never_saw(tmp_path):
    data = {"x": ["b", "c", "e", "f"] * 20, "d": ["p", "p", "q", "q"] * 20}
    rules = tca.find_rules(tca.DecisionTable(data, order="a<b<c<e<f<g"), "list")
    tca.save(rules, path := tmp_path / "rules.json")
    assert "order" not in json.loads(path.read_text("utf-8"))["schema"][0]
    for each in (rules, tca.load_rules(path)):
        assert [row.decision for row in tca.predict(each, {"x": [*"aGbf"]})] == [*"pqpq"]
