import html
import re
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from support import AWKWARD, DATA, ROOT, context_pair, needs_shared, table_pair

import tca_asp as tca
from tca_asp.base import deadline
from tca_asp.base.deadline import Deadline
from tca_asp.concepts.groups import telling_groups
from tca_asp.implications.strongest import telling_implications
from tca_asp.report import study
from tca_asp.report.findings import fair_choice

WEATHER = tca.read_context("example:weather")
RARE = tca.read_table(ROOT / "tests/cases/rare.csv")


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
    result = tca.evaluate(RARE, folds=5)
    first, second, third = tca.analyze(RARE).sections["Prediction"]
    assert f"{result.accuracy:.1%} of held-out" in first and f"{result.baseline:.1%}" in second
    low, high = map(float, re.findall(r"([\d.]+)%", first)[1:])
    assert low < 100 * result.accuracy < high and third.endswith("0 of 144 objects.")


def test_few_objects_show_nothing_about_new_ones():
    (line,) = tca.analyze(WEATHER).sections["Prediction"]
    assert "nothing about new ones" in line and "%" not in line


def test_a_rule_is_worded_by_the_class_that_it_raises():
    page = text_of(tca.build_report(RARE).html)
    assert "smoker is yes, then class is ill for 27% (102 of 376), against 7%" in page
    assert "smoker is yesill: 27% against 7%" in page
    assert "By itself" not in page and "Whatever" not in page


def test_a_column_that_gives_the_decision_away_comes_first_and_ranks_first():
    chance = np.random.default_rng(0)
    a, b = chance.choice(["x", "y"], (2, 400))
    classes = np.where((a == "x") & (b == "x"), "gone", "stays")
    late = np.where(classes == "gone", "letter", "none")
    late[:4] = np.where(classes[:4] == "gone", "none", "letter")
    table = tca.DecisionTable({"a": a, "b": b, "late": late, "class": classes})
    sections = tca.analyze(table).sections
    first = next(iter(sections.values()))[0]
    assert first.startswith("By itself, late gives class for 99.0%") and "afterwards" in first
    ranking, together = sections["Columns that matter"]
    assert "From the strongest: late, " in ranking and "in no order: a and b." in together


def test_sections_and_contents_go_by_the_kind_of_data():
    of_context, _ = headings(tca.read_context("example:mixed"))
    assert of_context[:4] == ["Groups", "Implications", "Redundant attributes", "Diagram"]
    of_table, page = headings(RARE)
    assert of_table[:3] == ["How well the rules predict", "Which columns matter", "The rules"]
    assert re.findall(r'<li><a href="#(\w+)"', page) == re.findall(r'<section id="(\w+)">', page)
    assert of_table.count("How the file was read") == 1


def test_every_class_has_a_rule_shown_and_thin_ones_are_marked():
    codes = [f"v{at}" for at in range(8) for _ in range(3)] + ["w"]
    table = tca.DecisionTable({"x": codes, "d": ["a"] * 12 + ["b"] * 12 + ["rare"]}, id="none")
    rules = tca.find_rules(table)
    assert {rules[at].decision for at in fair_choice(rules, 3)} == {"a", "b", "rare"}
    assert "d is rare for 100% (1 of 1; too few" in tca.analyze(table).sections["Rules"][-1]
    assert tca.build_report(table).html.count("rests on only 1 object<") == 1


def test_a_long_list_is_shown_in_its_order():
    codes = [f"v{at}" for at in range(20) for _ in range(20)]
    table = tca.DecisionTable({"x": codes, "d": [each.upper() for each in codes]}, id="none")
    page, length = tca.build_report(table).html, len(tca.find_rules(table))
    numbers = re.findall(r'<tr><td class="count">(\d+)</td><td>', page)
    assert length > 16 and list(map(int, numbers)) == list(range(1, length + 1))


def test_names_show_as_typed_and_a_cut_value_says_so():
    screens = ['15", matte', "a value of well over twenty letters"] * 4
    table = tca.DecisionTable({"the screen": screens, "d": ["<1", "big"] * 4})
    text = text_of(tca.build_report(table).html)
    assert 'if the screen is 15", matte, then d is <1' in text and "a value of well ove…" in text
    assert "\\" not in text and '"the screen"' not in text


def test_intervals_are_put_in_words_and_only_used_objects_are_counted(tmp_path):
    (file := tmp_path / "ages.csv").write_text("x,age\n" + "p,20\np,21\nq,40\nq,41\n" * 2 + "q,?\n")
    context = tca.read_context(file, decision="age", cuts={"age": [22.5]})
    text = text_of(tca.build_report(context).html.split('<section id="diagram">')[0])
    assert "age is up to 22.5" in text and "age is over 22.5" in text and "inf." not in text
    assert "8 objects, 1 column" in text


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
    for premise, conclusion, support, *_ in telling_implications(context, None):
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


def test_a_count_that_did_not_end_is_left_out(monkeypatch):
    monkeypatch.setattr(study, "_MOST_COUNTED", 100)
    assert tca.analyze(WEATHER).sections["Concepts"] == ("63 classical",)


def test_no_group_lacks_a_value_or_has_a_number_that_is_merely_known():
    table = {
        "x": list("aabbccdd"),
        "y": list("ppqqrrrr"),
        "osmo": [1.5, 2.5, 3.5, 4.5] + [None] * 4,
    }
    context = tca.DecisionTable(table, decision="none", cuts={"osmo": []}, missing="value")
    sections = tca.analyze(context).sections
    text = " ".join(sections["What groups of objects share and lack"] + sections["Implications"])
    assert "x = a" in text and "lack" not in text and "known" not in text


def test_what_is_too_large_is_left_out_with_its_command():
    cells = np.random.default_rng(0).choice(["a", "b", "*"], (40, 30))
    overview = tca.analyze(
        tca.DecisionTable(
            {f"c{at}": each for at, each in enumerate(cells.T)} | {"d": ["p", "q"] * 20}
        )
    )
    assert overview.complete and "Reducts" not in overview.sections
    assert overview.left_out == ("reducts: too large to do here; run tca reducts FILE",)


def jump(monkeypatch, seconds):
    monkeypatch.setattr(deadline, "time", SimpleNamespace(time=count(0, seconds).__next__))


@needs_shared
def test_the_findings_do_not_depend_on_the_clock(monkeypatch):
    soybean = tca.read_context(DATA / "tables/soybean.arff")
    calm = str(tca.analyze(soybean))
    jump(monkeypatch, 1000)
    assert str(tca.analyze(soybean)) == calm and "Left out" not in calm


@pytest.mark.parametrize("timeout", [10, 40, 160, 640])
def test_after_a_timeout_nothing_is_said_of_a_part(monkeypatch, timeout):
    whole = tca.analyze(RARE).sections
    jump(monkeypatch, 1)
    part = tca.analyze(RARE, timeout=timeout)
    new = {line for lines in part.sections.values() for line in lines} - {*sum(whole.values(), ())}
    assert all(line.startswith(("The rules were not tested", "The rules use")) for line in new)
    assert part.sections == whole or part.stopped == "timeout"


def test_without_time_the_page_says_what_is_missing():
    report = tca.build_report(WEATHER, timeout=0)
    assert report.stopped == "timeout" and "Left out of this page" in report.html


@needs_shared
def test_missing_cells_have_one_reading():
    page = text_of(tca.build_report(tca.read_context(DATA / "tables/vote.arff")).html)
    assert page.count("missing cells are read as") == 1 and "unknown" not in page
    assert "groups of objects" not in page and "From the strongest: physician-fee-freeze" in page
