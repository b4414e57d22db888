import csv
import json
import shutil
import subprocess
import sys

import pytest
from support import ROOT

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize(
    "script", sorted(EXAMPLES.glob("paper*.py")), ids=lambda script: script.stem
)
def test_each_paper_is_reproduced(script):
    result = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert result.returncode == 0 and "  same" in result.stdout, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("script", "column", "value"),
    [("paper3_central_concepts", "rules", "2"), ("paper4_block_reducts", "blocks", "5")],
)
def test_the_experiments_run_on_a_folder(script, column, value, tmp_path):
    subprocess.run(
        [sys.executable, EXAMPLES / f"{script}.py", EXAMPLES / "data"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    cars = next(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert (cars["table"], cars[column]) == ("cars", value) and "seed=0" in cars["made with"]
    assert "clingo=" in (tmp_path / "results.tex").read_text()


def run_experiment(folder, *arguments):
    pytest.importorskip("sklearn")
    script = [sys.executable, EXAMPLES / "experiment.py", "--folds", "2", *arguments]
    return subprocess.run(script, cwd=folder, capture_output=True, text=True)


def test_the_experiment_proves_the_shortest_and_tests_the_differences(tmp_path):
    result = run_experiment(tmp_path)
    rows = {tuple(row[:2]): row[2:] for row in map(str.split, result.stdout.splitlines())}
    assert result.returncode == 0 and result.stdout.count("2 of 2") == 5, result.stderr
    everything, greedy, shortest = (rows["wdbc", each] for each in ("all", "greedy", "shortest"))
    assert float(shortest[0]) <= float(greedy[0]) < float(everything[0]) == 30
    assert all(85 < float(accuracy) < 100 for accuracy in shortest[-3:])
    *ranks, _, p = map(float, result.stdout.split()[-5:])
    assert sum(ranks) == pytest.approx(6, abs=0.02) and 0 < p <= 1


def test_the_experiment_takes_files_with_text_and_gaps_and_writes_latex(tmp_path):
    rows = [f"{at % 7 + 0.5 if at % 9 else ''},{'abc'[at % 3]},{at % 3 == 1}" for at in range(60)]
    (tmp_path / "50%_a&b.csv").write_text("\n".join(["dose,ward,class", *rows]))
    result = run_experiment(tmp_path, "50%_a&b.csv", "--relation", "fuzzy")
    greedy = next(line.split() for line in result.stdout.splitlines() if " greedy " in line)
    assert (greedy[2], greedy[-3:], result.stderr) == ("1.0", ["100.0"] * 3, "")
    assert r"50\%\_a\&b" in (tmp_path / "experiment.tex").read_text()
    if shutil.which("pdflatex"):
        paper = r"\documentclass{article}\begin{document}\input{experiment}\end{document}"
        (tmp_path / "paper.tex").write_text(paper)
        latex = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
        subprocess.run(latex, cwd=tmp_path, check=True, capture_output=True)


def test_the_experiment_refuses_a_bad_radius_in_one_line(tmp_path):
    result = run_experiment(tmp_path, "--radius", "-1")
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "radius" in result.stderr


def test_each_false_claim_is_found_afresh():
    script = [sys.executable, EXAMPLES / "false_claims.py"]
    result = subprocess.run(script, capture_output=True, text=True)
    assert result.returncode == 0 and result.stdout.count("a counterexample") == 5, result.stderr


def test_the_tour_is_stored_without_outputs():
    cells = json.loads((EXAMPLES / "tour.ipynb").read_text("utf-8"))["cells"]
    assert cells and not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


def test_the_tour_shows_tables_and_a_diagram(tmp_path, monkeypatch):
    nbclient, nbformat, _ = map(pytest.importorskip, ("nbclient", "nbformat", "ipykernel"))
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # Not the user's own kernels or profile.
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    tour = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    nbformat.validate(tour)
    nbclient.NotebookClient(tour, timeout=120).execute()
    shown = {}
    for cell in tour.cells:
        if cell.cell_type == "code":
            (data,) = (output.data for output in cell.outputs if "data" in output)
            shown[cell.id] = data.get("image/svg+xml") or data["text/html"]
    assert "outlook" in shown["findings"] and "<svg" in shown["diagram"]
    for name in ("table", "reducts", "conjecture", "rules", "prediction"):
        assert "<table" in shown[name]
