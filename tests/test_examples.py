import csv
import json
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
