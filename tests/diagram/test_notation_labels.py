import shutil
import subprocess

import numpy as np
import pytest

import tca_asp as tca

MIXED = tca.build_lattice(tca.read_context("example:mixed"))


@pytest.mark.parametrize("format", ["svg", "dot"])
def test_a_node_is_labelled_with_its_concept(format, tca_command):
    assert "({1}, ({b, d}, {a, c}))" in tca.draw(MIXED, notation="paper").text(format)
    drawn = tca_command("lattice", "example:mixed", "--format", format, "--notation", "short")
    assert "(1, (bd, ac))" in drawn.out


def test_other_labels_do_not_go_with_a_notation():
    with pytest.raises(tca.TcaError, match="leave out labels='counts'"):
        tca.draw(MIXED, labels="counts", notation="paper")


@pytest.mark.parametrize("kind", ["classical", "oe"])
def test_a_printed_line_can_be_highlighted(kind):
    lattice = tca.build_lattice(MIXED.context, kind)
    picture = tca.draw(lattice, highlight="a, b -> everything, as nothing has this  (support 0)")
    assert "holds" in picture.text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize("notation", ["plain", "paper"])
def test_symbols_in_tikz_labels_compile(notation, tmp_path):
    context = tca.Context(np.eye(3, dtype=bool), attributes=["x≥1", "β", "(2..∞)"])
    picture = tca.draw(tca.build_lattice(context), highlight="β ⇒ x≥1⁻", notation=notation)
    picture.save(tmp_path / "figure.tex")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "figure"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
