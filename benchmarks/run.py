"""Times tca_asp beside its peers in one run, compares their answers, and writes the results.

The tables go between the markers of docs/benchmarks.md, and the plot to docs/benchmarks.svg.
"""

import compileall
import os
import platform
import statistics
import sys
import tempfile
from functools import partial
from importlib.metadata import version
from pathlib import Path

import associations
import bases_and_reading
import concepts
import factors
import fewest
import matplotlib.pyplot as plt
import odis
import queries
import reducts
import relations
import sparse
from inputs import DATA, contexts, matrix_of, random_context
from measuring import GOAL_COLUMNS, command, fim_closed, peer, process, ratio, timed, yardstick
from publish import DOCS, publish, table
from pysat.examples.hitman import Hitman

import tca_asp as tca


def closed_sets():
    rows, plotted = [], []
    for name, context, kind in contexts():
        matrix = matrix_of(context, kind)
        # A peer gets the side that suits it: the closed sets of the transpose are as many.
        matrix = matrix.T if matrix.shape[0] < matrix.shape[1] else matrix
        count, total = timed(partial(tca.count_concepts, context, kind))
        listing, _ = timed(partial(tca.find_concepts, context, kind), 3)
        theirs = [peer(fim_closed(matrix, report="#")), peer(fim_closed(matrix))]
        ratios = [ratio(ours, result, total) for ours, result in zip((count, listing), theirs)]
        rows.append(
            [name, kind, f"{total:,}", f"{count:.3f}", ratios[0], f"{listing:.3f}", ratios[1]]
        )
        plotted.append(
            (f"{name}, {kind}", *(float(r.strip("> ").replace(",", "")) for r in ratios))
        )
        print(*rows[-1], flush=True)
    means = [statistics.geometric_mean(row[at] for row in plotted) for at in (1, 2)]
    rows.append(
        ["**geometric mean**", "", "", "", f"**{means[0]:.1f}**", "", f"**{means[1]:.1f}**"]
    )
    plot(plotted)
    return table(["Input", "Kind", "Concepts", "Count, s", "× pyfim", "List, s", "× pyfim"], rows)


def plot(rows):
    names, counts, lists = zip(*reversed(rows))
    figure, axes = plt.subplots(figsize=(7, 5), layout="constrained")
    axes.plot(counts, names, "o", label="count_concepts")
    axes.plot(lists, names, "x", label="find_concepts")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlabel="times faster than pyfim")
    axes.set_xticks([1, 2, 5, 10, 20, 50], ["1", "2", "5", "10", "20", "50"])
    axes.grid(alpha=0.3)
    axes.legend()
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "tca"}):
        figure.savefig(DOCS / "benchmarks.svg", metadata={"Date": None, "Creator": None})


def other_peers():
    rows = []
    for shape in [(8, 6), (30, 14), (200, 18)]:
        context = random_context(*shape, 0.45)
        with tempfile.TemporaryDirectory() as folder:
            tca.write_context(context, path := Path(folder, "context.cxt"))
            theirs = odis.FormalContext.from_file(str(path))
        pure = partial(concepts.Context, context.objects, context.attributes, context.has.tolist())
        jobs = [
            ("concepts", tca.find_concepts, "odis", lambda c=theirs: len(list(c.concepts()))),
            ("lattice", tca.build_lattice, "concepts", lambda make=pure: len(make().lattice)),
            ("basis", tca.find_basis, "odis", lambda c=theirs: len(c.canonical_basis())),
        ]
        for name, function, peer_name, job in jobs:
            seconds, ours = timed(partial(function, context, "classical"))
            cells = [
                f"{len(ours):,}",
                f"{seconds:.4f}",
                peer_name,
                ratio(seconds, peer(job), len(ours)),
            ]
            rows.append([f"{name}, random {shape[0]}×{shape[1]}", *cells])
    for name in ("zoo", "lymph", "dermatology") if DATA.is_dir() else ():
        data = tca.read_table(DATA / f"tables/{name}.arff", discretize="none")
        clauses = tca.discernibility(data, matrix=False).function
        seconds, ours = timed(partial(tca.find_reducts, data, engine="kernel"))
        result = peer(lambda c=clauses: sum(1 for _ in Hitman(c, htype="lbx").enumerate()))
        cells = [f"{len(ours):,}", f"{seconds:.4f}", "Hitman, clauses given"]
        rows.append([f"reducts, {name}, kernel", *cells, ratio(seconds, result, len(ours))])
    return table(["Job", "Results", "Seconds", "Peer", "× peer"], rows)


def whole_jobs():
    mushroom, tables = tca.read_context(DATA / "contexts/mushroom.cxt"), DATA / "tables"
    skin = tca.read_table(tables / "dermatology.arff", discretize="none")
    unit = yardstick()
    all_rules = "rules", tables / "mushroom.arff", "--method", "all", "--missing", "value"
    jobs = [
        ("`build_lattice`, mushroom", partial(tca.build_lattice, mushroom, "classical"), 3),
        ("`find_basis`, mushroom, classical", partial(tca.find_basis, mushroom, "classical"), 3),
        (
            "`find_reducts`, dermatology, kernel",
            partial(tca.find_reducts, skin, engine="kernel"),
            0.15,
        ),
        ("`find_reducts`, mushroom, OE lattice", partial(tca.find_reducts, mushroom), 1),
        ("`tca reducts`, mushroom", command("reducts", tables / "mushroom.arff"), 3),
        ("`tca reducts`, kr-vs-kp", command("reducts", tables / "kr-vs-kp.arff"), 3),
        ("`tca rules --method all`, mushroom", command(*all_rules), 6),
    ]
    rows = [["Y: pyfim counting mushroom", f"{unit:.3f}", "1", ""]]
    for name, job, goal in jobs:
        seconds = timed(job)[0]
        rows.append([name, f"{seconds:.3f}", f"{seconds / unit:.2f}", goal])
    return table(["Job", "Seconds", "In Y", "Goal in Y"], rows)


def goals():
    parts = (queries, sparse, reducts, relations, factors, fewest, bases_and_reading, associations)
    return table(GOAL_COLUMNS, [row for part in parts for row in part.rows()])


def engines_and_start():
    small, large = random_context(100, 18, 0.5), random_context(300, 26, 0.5)
    seconds, found = timed(partial(tca.find_concepts, small, engine="solver"))
    one, two = (timed(partial(tca.count_concepts, large, jobs=jobs))[0] for jobs in (1, 2))
    rows = [
        [
            "clingo listing the OE concepts of random 100×18",
            f"{len(found) / seconds:,.0f} a second",
        ],
        ["Two threads counting random 300×26, OE", f"{one / two:.2f} × one thread ({one:.1f} s)"],
    ]
    importing = process("-c", "import numpy, clingo")
    base = timed(importing, 9)[0]
    rows.append(['`python -c "import numpy, clingo"`', f"{base:.2f} s"])
    with tempfile.TemporaryDirectory() as folder:
        for name, *more in [
            *(
                [name]
                for name in (
                    "concepts",
                    "lattice",
                    "basis",
                    "rules",
                    "reducts",
                    "trend",
                    "evaluate",
                    "analyze",
                )
            ),
            ["report", "-o", Path(folder, "report.html")],
        ]:
            # In turns, since the machine's speed drifts by more than the differences.
            jobs = importing, command(name, "example:weather", *more)
            bases, ours = zip(*([timed(job, 2)[0] for job in jobs] for _ in range(5)))
            rows.append([f"`tca {name} example:weather`", f"{min(ours) / min(bases):.1f} × that"])
    return table(["Job", "Result"], rows)


def machine():
    processors = Path("/proc/cpuinfo").read_text().splitlines() if sys.platform == "linux" else []
    names = (line.partition(": ")[2] for line in processors if line.startswith("model name"))
    packages = (
        "clingo",
        "numba",
        "numpy",
        "python-sat",
        "pyfim",
        "concepts",
        "odis-python",
        "mlxtend",
        "fuzzy-rough-learn",
    )
    return (
        f"Measured on {os.cpu_count()} cores of {next(names, platform.machine())}, with Python "
        f"{platform.python_version()}, {', '.join(f'{name} {version(name)}' for name in packages)}."
    )


if __name__ == "__main__":
    compileall.compile_dir(Path(tca.__file__).parent, quiet=1)  # As an installed package is.
    for section in [
        machine,
        closed_sets,
        other_peers,
        engines_and_start,
        *[whole_jobs, goals] * DATA.is_dir(),
    ]:
        publish(section.__name__, section())
