"""A TikZ picture shows names in any script, or does not compile."""

import shutil
import subprocess

import pytest

import tca_asp as tca


def compiled(name, engine, folder):
    """The run of the engine, and the text of the picture if there is one."""
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip(f"{engine} or pdftotext is not installed")
    context = tca.Context([[0, 1], [1, 0]], objects=[name, "g"], attributes=[name, "m"])
    tca.draw(tca.build_lattice(context, "classical")).save(folder / "figure.tex")
    settings = {"cwd": folder, "capture_output": True, "encoding": "utf-8", "errors": "replace"}
    run = subprocess.run([engine, "-halt-on-error", "figure"], check=False, **settings)
    return run, subprocess.run(["pdftotext", "figure.pdf", "-"], check=False, **settings).stdout


@pytest.mark.parametrize("name", ["лягушка", "개구리", "青蛙", "かえる蛙", "wąż", "ếch"])
def test_names_show_under_xelatex(name, tmp_path):
    fonts = shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=ko"])
    if not fonts:
        pytest.skip("no East Asian font is installed")
    run, text = compiled(name, "xelatex", tmp_path)
    assert run.returncode == 0 and text.count(name) == 2


def test_latin_letters_compile_under_pdflatex(tmp_path):
    run, text = compiled("zając", "pdflatex", tmp_path)
    assert run.returncode == 0 and "zaj" in text


def test_pdflatex_names_the_engine_that_another_script_needs(tmp_path):
    run, text = compiled("лягушка", "pdflatex", tmp_path)
    assert "XeTeX is required" in run.stdout and not text


def test_a_letter_that_no_font_has_is_an_error(tmp_path):
    run, text = compiled("𓆏", "xelatex", tmp_path)
    assert "Missing character" in run.stdout and run.returncode and not text
