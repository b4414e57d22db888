"""What the reproduction scripts share: the table of values, and experiments on a folder."""

import argparse
import csv
import platform
import sys
from importlib.metadata import version
from pathlib import Path

import tca_asp as tca


class Comparison:
    """Prints a paper's values beside ours, and fails on a difference that is not an erratum."""

    def __init__(self, title):
        self.failures = 0
        print(title)

    def check(self, what, paper, ours, *, corrected=None, because=""):
        """`corrected` is the value that the paper's own definitions give, where it prints another."""
        agrees = ours == (paper if corrected is None else corrected)
        self.failures += not agrees
        verdict = "DIFFERS" if not agrees else "same" if corrected is None else "erratum"
        print(f"  {verdict:8}{what}\n{'':10}paper: {shown(paper)}\n{'':10}ours:  {shown(ours)}")
        if because:
            print(f"{'':10}why:   {because}")

    def finish(self):
        if self.failures:
            sys.exit(f"{self.failures} values differ")


def shown(value):
    return "; ".join(sorted(map(str, value))) if isinstance(value, set) else value


def letters(names):
    return "".join(names)


def experiment(description, measure):
    """With a folder on the command line, run `measure(table, arguments)` on each file in it."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", nargs="?", type=Path, help="UCI tables: .arff, .csv or .data")
    parser.add_argument("-o", "--output", default="results", help="writes OUTPUT.csv and .tex")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each table")
    parser.add_argument("--missing", choices=["lost", "dont-care", "value"])
    arguments = parser.parse_args()
    if arguments.folder is None:
        return
    files = sorted(f for f in arguments.folder.glob("*") if f.suffix in (".arff", ".csv", ".data"))
    if not files:
        parser.error(f"{arguments.folder} holds no .arff, .csv or .data file")
    rows = []
    for file in files:
        try:
            table = tca.read_table(file, missing=arguments.missing)
            row = {"objects": len(table), "columns": len(table.attributes)}
            row |= measure(table, arguments)
        except tca.TcaError as error:
            row = {"remark": str(error)}
        rows.append({"table": file.stem, **row})
        print(", ".join(f"{key} {value}" for key, value in rows[-1].items()), flush=True)
    packages = ("tca_asp", "clingo", "python-sat", "numpy")
    made = " ".join(f"{name}={version(name)}" for name in packages)
    made += f" python={platform.python_version()} seed={arguments.seed}"
    made += f" missing={arguments.missing or 'default'} timeout={arguments.timeout:g}"
    header = list(dict.fromkeys(key for row in rows for key in row))
    cells = [[row.get(key, "") for key in header] for row in rows]
    with Path(f"{arguments.output}.csv").open("w", newline="", encoding="utf-8") as output:
        csv.writer(output).writerows([[*header, "made with"], *([*row, made] for row in cells)])
    latex = f"% {made}\n{tca.render(rows, 'latex')}"
    Path(f"{arguments.output}.tex").write_text(latex, encoding="utf-8")
