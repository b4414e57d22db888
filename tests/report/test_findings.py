import html
import re

import numpy as np
import pytest
from support import AWKWARD, DATA, context_pair, needs_shared, table_pair

import tca_asp as tca
from tca_asp.base.deadline import Deadline
from tca_asp.concepts.groups import telling_groups
from tca_asp.implications.strongest import telling_implications
from tca_asp.report.findings import fair_choice

WEATHER = tca.read_context("example:weather")


def text_of(page):
    return html.unescape(re.sub(r"<iframe.*?</iframe>|<[^>]*>", "", page, flags=re.S))


def headings(data):
    return re.findall("<h2>(.*)</h2>", text := tca.build_report(data).html), text


def test_the_overview_the_notebook_and_the_report_say_the_same():
    for data in (WEATHER, tca.read_context("example:mixed")):
        overview, page = tca.analyze(data), text_of(tca.build_report(data).html)
        for heading, lines in overview.sections.items():
            assert all(line in text_of(overview._repr_html_()) for line in lines)
            assert all(line.split(" more")[0][:40] in page for line in lines), heading


def test_the_figures_are_those_of_evaluate():
    result, (first, second) = tca.evaluate(WEATHER), tca.analyze(WEATHER).sections["Prediction"]
    assert f"{result.accuracy:.1%} of held-out" in first
    assert f"{result.baseline:.1%}" in second and "not clearly better" in second


def test_sections_and_contents_go_by_the_kind_of_data():
    of_context, _ = headings(tca.read_context("example:mixed"))
    assert of_context[:4] == ["Groups", "Implications", "Redundant attributes", "Diagram"]
    of_table, page = headings(WEATHER)
    assert of_table[:3] == ["How well the rules predict", "Which columns matter", "The rules"]
    assert re.findall(r'<li><a href="#(\w+)"', page) == re.findall(r'<section id="(\w+)">', page)
    assert of_table.count("How the file was read") == 1


def test_every_class_has_a_rule_shown_and_thin_ones_are_marked():
    codes = [f"v{at}" for at in range(30) for _ in range(3)] + ["w"]
    table = tca.DecisionTable({"x": codes, "d": ["a"] * 45 + ["b"] * 45 + ["rare"]}, id="none")
    rules = tca.find_rules(table)
    assert {rules[at].decision for at in fair_choice(rules, 3)} == {"a", "b", "rare"}
    lines = tca.analyze(table).sections["Rules"]
    assert lines[-1].endswith("d is rare (right for 1 of 1; too few to trust).")
    page = tca.build_report(table).html
    assert page.count("rests on only 1 object<") == 1 and "These are 16 of 31 rules" in page


def test_a_value_cannot_be_taken_for_a_comparison():
    table = tca.DecisionTable({"size": ["<5", ">=5"] * 4, "d": ["<1", "big"] * 4})
    text = tca.render(tca.analyze(table), "text") + text_of(tca.build_report(table).html)
    assert 'if size is "<5", then d is "<1"' in text
    assert "size=<5" not in text.split("Each node is")[0]


def test_only_the_name_of_the_file_appears(tca_command, tmp_path):
    (folder := tmp_path / "secret folder").mkdir()
    (folder / "birds.csv").write_text("name,flies,kind\nduck,1,a\nhen,0,b\nowl,1,a\n")
    assert tca_command("report", folder / "birds.csv", f"--output={folder / 'r.html'}").status == 0
    page = (folder / "r.html").read_text("utf-8")
    assert "<title>Report on birds.csv</title>" in page
    assert "secret" not in page and tmp_path.name not in page


@pytest.mark.parametrize("seed", range(12))
def test_groups_and_implications_are_true(seed):
    context, _ = context_pair(seed, most=7)
    for group in telling_groups(context, Deadline()):
        assert context.extent(group.shared) == group.objects
    for premise, conclusion, support, *_ in telling_implications(context, 60):
        holders = context.extent(premise)
        assert len(holders) == support and set(holders) <= set(context.extent(conclusion))


@pytest.mark.parametrize("seed", range(8))
def test_any_small_data_gets_a_report(seed):
    for data in (table_pair(seed)[0], context_pair(seed, awkward=True)[0]):
        report = tca.build_report(data)
        assert report.complete and "How the file was read" in report.html


def test_names_stay_text():
    columns = {name: ["<b>", "</script>"] * 3 for name in AWKWARD} | {"d": ["<i>", "&"] * 3}
    page = tca.build_report(tca.DecisionTable(columns), title="<b>", command="<b>x").html
    assert page.count("<script>") == page.count("</script>") == 1 and "<b>x" not in page


def test_a_bound_on_a_count_is_never_below_the_classical_count():
    context = tca.Context(np.random.default_rng(0).random((60, 30)) < 0.3)
    (line,) = tca.analyze(context).sections["Concepts"]
    oe, ae, classical = (int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", line))
    assert min(oe, ae) >= classical == tca.count_concepts(context, "classical")


def test_without_time_the_page_says_what_is_missing():
    report = tca.build_report(WEATHER, timeout=0)
    assert report.stopped == "timeout" and "Left out of this page" in report.html


@needs_shared
def test_missing_cells_have_one_reading_and_no_implication_restates_a_scale():
    page = text_of(tca.build_report(tca.read_context(DATA / "tables/vote.arff")).html)
    assert page.count("missing cells are read as") == 1 and "unknown" not in page
    assert not re.search(r"Whatever has Class = \w+ also[^(]*lacks Class", page)
    assert "physician-fee-freeze and synfuels-corporation-cutback say most about Class" in page
