import shutil
import subprocess
from collections import namedtuple

import numpy as np
import pytest
from support import AWKWARD, ROOT

import tca_asp as tca
from tca_asp.output import latex_text
from tca_asp.output.notation import Formulas, Notation
from tca_asp.output.text import braced

MIXED, CARS = tca.read_context("example:mixed"), tca.read_table("example:cars")
WEATHER = tca.read_table("example:weather")
Interval = namedtuple("Interval", "lower upper")
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")


def test_concepts_and_implications():
    concepts, verdict = tca.find_concepts(MIXED), tca.check_implication(MIXED, "d -> b, not c")
    assert "({1}, ({b, d}, {a, c}))" in tca.render(concepts, notation="paper")
    assert "(1, (bd, ac))" in tca.render(concepts, notation="short")
    assert "({d}, ∅) → ({b}, {c})" in tca.render(verdict, notation="paper")
    assert r"$\{d\} \rightarrow \{b, \neg c\}$ & 1 & 1 & yes" in verdict.to_latex()
    assert "$(1, (bd, ac))$" in concepts.to_latex(notation="short")
    assert "(S) ∧ (X)" in tca.render(
        tca.discernibility(CARS, 0.7, published=True), notation="paper"
    )


def test_a_longer_name_keeps_its_braces():
    short = Formulas(Notation.SHORT)
    assert [short.side(names) for names in [("1", "2"), ("12",), ("a", ",")]] == [
        "12",
        "{12}",
        '{a, ","}',
    ]


def test_a_side_with_parts_of_its_own():
    side = Interval(("a",), ("a", "b"))
    assert braced(side) == "lower {a}  upper {a, b}"
    assert Formulas(Notation.PAPER).side(side) == "({a}, {a, b})"
    assert r"$(\{a\}, \{a, b\})$" in tca.render([{"intent": side}], "latex")


@pytest.mark.parametrize("find", [tca.find_concepts, tca.build_lattice])
def test_an_interval_set_is_in_brackets(find):
    context = tca.read_context("example:flu", only="Headache")
    found = find(context, encoding=ROOT / "examples/variants/interval-set.lp")
    assert ", [∅, {Headache}])" in tca.render(found, notation="paper")
    interval = r"[\emptyset, \{\mbox{Headache}\}]"
    assert f", {interval})$" in found.to_latex(notation="paper")
    assert f"& ${interval}$" in found.to_latex()


def test_only_a_lower_and_an_upper_part_make_an_interval():
    short, bounds = Formulas(Notation.SHORT), {"upper": ("a", "b"), "lower": ("a",)}
    assert short.side(tca.Parts(bounds)) == "[a, ab]"
    assert short.side(tca.Parts(bounds | {"rest": ()})) == "(ab, a, ∅)"


def test_only_marked_text_is_latex():
    raw = tca.RawLatex(r"$\delta_1$")
    rows = [{raw: raw, "$x$": "$x$", "set": (raw,), "list": [raw, 1]}]
    assert tca.render(rows, "latex").splitlines()[2:5:2] == [
        r"$\delta_1$ & \$x\$ & set & list \\",
        r"$\delta_1$ & \$x\$ & $\{\mbox{$\delta_1$}\}$ & $\delta_1$, 1 \\",
    ]
    for format in ("text", "csv", "json"):
        plain = "".join(raw)
        assert tca.render([{raw: raw}], format) == tca.render([{plain: plain}], format)


def test_the_type_of_a_value_says_how_it_is_set():
    row = [None, np.True_, -np.inf, 2e-9, "True", (), {"x≥1"}, tca.find_basis(MIXED)[0]]
    assert tca.render([dict(enumerate(row))], "latex").splitlines()[4].split(" & ") == [
        *["", "yes", r"$-\infty$", r"$2 \times 10^{-9}$", "True", r"$\emptyset$"],
        r"$\{\mbox{x$\geq$1}\}$",
        r"$\{b\} \rightarrow \{\neg a, \neg c\}$ \\",
    ]


def test_a_long_extent_is_cut_only_in_plain_text():
    context = tca.Context(np.ones((2300, 1), bool), attributes=["a"])
    for result in (tca.find_concepts(context, "classical"), tca.build_lattice(context, "ae")):
        text = tca.render(result)
        assert "{a}  " in text and "2,300 objects {1, 2, 3, 4, 5, ...}" in text and len(text) < 600
        assert "2299" in tca.render(result, "csv") and "2299" in tca.render(
            result, notation="paper"
        )


def test_the_option(tca_command):
    arguments = ("concepts", "example:mixed", "--format")
    assert "(1, (bd, ac))" in tca_command(*arguments, "text", "--notation", "short").out
    assert tca_command(*arguments, "csv", "--notation", "short").status == 2
    assert tca_command(*arguments, "text", "--notation", "long").status == 2


def every_result():
    names = [*AWKWARD[:2], *AWKWARD[6:9], "β≥∞, °C"]
    odd = tca.Context(np.eye(6, dtype=bool), names, names)
    deciding = tca.read_context("example:decision-context", decision="g,h,k")
    rules = tca.find_rules(WEATHER)
    yield from (odd, WEATHER, tca.inspect("example:weather"), tca.analyze(WEATHER))
    yield from (tca.find_concepts(MIXED, kind) for kind in ("classical", "oe", "ae", "merged"))
    yield tca.find_concepts(tca.read_table("example:central"), "central")
    yield from (tca.build_lattice(odd), tca.find_concepts(MIXED, limit=2))
    yield from (tca.find_basis(MIXED), tca.find_basis(odd, classical=True))
    yield tca.check_implication(MIXED, "c -> a, not b")
    yield from (rules, tca.find_rules(deciding, "oe"), tca.check_consistency(deciding))
    yield from (tca.predict(rules, "example:weather"), tca.evaluate(WEATHER, folds=2))
    yield from (tca.approximate(CARS, 0.7), tca.find_reducts(CARS), tca.find_trend(WEATHER))
    yield from (tca.check_reduct(CARS, "S"), tca.discernibility(CARS, 0.7, published=True))
    yield tca.discernibility(MIXED, preserve="lattice", kind="oe")
    yield tca.discernibility(MIXED, preserve="lattice", kind="ae")
    yield tca.find_counterexample(lambda context: len(context) < 2, tca.small_contexts(2, 2))
    yield tca.check_encoding(tca.stock_encoding("classical"), kind="classical", trials=0)
    yield from (job(odd) for job in (tca.find_arrows, tca.find_irreducibles, tca.find_generators))
    yield from (tca.explore(MIXED, lambda _: None), tca.build_lattice(MIXED, stability=True))
    variant = ROOT / "examples/variants/three-way-object-oriented.lp"
    yield from (
        tca.build_lattice(odd, encoding=variant),
        tca.find_rules(deciding, encoding=variant),
    )


def compile_latex(folder, body):
    preamble = (
        r"\documentclass{article}\usepackage{tikz}"
        if "tikzpicture" in body
        else r"\documentclass{article}"
    )
    document = f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n"
    (folder / "paper.tex").write_text(document, "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]


@needs_latex
def test_the_latex_of_every_result_compiles(tmp_path):
    tables = [
        tca.render(result, "latex", notation=each) for result in every_result() for each in Notation
    ]
    for table in tables:
        assert not [
            word
            for word in ("True", "False", "None", "not a", "not 3", "{-}\\textgreater")
            if word in table
        ], table
    symbols = map(chr, latex_text._ESCAPES)
    compile_latex(tmp_path, "\n\n".join([*tables, " ".join(map(latex_text.escaped, symbols))]))
