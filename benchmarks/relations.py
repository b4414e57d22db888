"""The goals for reducts under a relation: greedy, proven shortest, and all of them."""

from functools import partial

import pandas as pd
from frlearn.feature_preprocessors import FRFS
from inputs import DATA
from measuring import goal_row, peak_memory, peer, ratio, timed
from scipy.io import arff

import tca_asp as tca

FILES = {
    "letter": "tables/letter.arff",
    "sonar": "numeric/sonar.arff",
    "spambase": "numeric/spambase.arff",
    "vehicle": "numeric/vehicle.arff",
    "waveform": "numeric/waveform5000.arff",
    "wdbc": "numeric/wdbc.csv",
    "wine": "tables/wine.arff",
}
GREEDY_GOALS = {"waveform": 1.5, "spambase": 4, "letter": 15}
SHORTEST_GOALS = {"wdbc": 2, "vehicle": 2, "sonar": 15, "spambase": 10}
TIMEOUT = 10


def rows():
    if not all((DATA / file).is_file() for file in FILES.values()):
        return []
    wine = read("wine")
    return [
        *(greedy(name, goal) for name, goal in GREEDY_GOALS.items()),
        *map(beside_frfs, ("wdbc", "vehicle")),
        *(shortest(name, goal) for name, goal in SHORTEST_GOALS.items()),
        shortest_in_time("waveform"),
        *(all_reducts("wine", wine, each) for each in ("neighborhood", "fuzzy", "dominance")),
        all_reducts("car", ordered_car(), "dominance"),
    ]


def read(name):
    return tca.read_table(DATA / FILES[name])


def ordered_car():
    """The file happens to list each column's values from worst to best."""
    cells, header = arff.loadarff(DATA / "tables/car.arff")
    return tca.DecisionTable(
        {
            name: pd.Categorical(cells[name].astype(str), header[name][1], ordered=True)
            for name in header
        }
    )


def greedy(name, goal):
    job = partial(tca.find_reducts, read(name), relation="neighborhood", greedy=True)
    seconds, found = timed(job)
    code = "tca.find_reducts(tca.read_table(sys.argv[1]), relation='neighborhood', greedy=True)"
    result = f"{len(found.steps)} steps, {peak_memory(code, DATA / FILES[name])} MB"
    return goal_row(f"Greedy reduct of {name}, neighborhood", result, seconds, f"{goal} Y, 400 MB")


def beside_frfs(name):
    """FRFS softens the minimum by default, so only the number of columns is compared."""
    table = read(name)
    seconds, found = timed(partial(tca.find_reducts, table, relation="fuzzy", greedy=True))
    size, cells = len(found.steps), table.numbers()
    theirs = peer(lambda: int(FRFS(n_features=size)(cells, table.labels).selection.sum()))
    result = f"{size} steps, {ratio(seconds, theirs, size)} × FRFS"
    return goal_row(f"Greedy reduct of {name}, fuzzy", result, seconds, "10 × FRFS")


def shortest(name, goal):
    seconds, found = timed(shortest_job(name))
    job = f"Shortest reduct of {name}, neighborhood"
    return goal_row(job, size_and_bound(found), seconds, f"proven in {goal} Y")


def shortest_in_time(name):
    seconds, found = timed(shortest_job(name, timeout=TIMEOUT), 1)
    result = f"{size_and_bound(found)}, greedy {sum(bool(step.kept) for step in found.steps)}"
    job = f"Shortest reduct of {name}, neighborhood, timeout {TIMEOUT} s"
    return goal_row(job, result, seconds, "no longer than greedy, with a bound")


def shortest_job(name, **more):
    return partial(
        tca.find_reducts, read(name), relation="neighborhood", shortest=True, limit=1, **more
    )


def size_and_bound(found):
    return f"{len(found[0].attributes)} columns, bound {found.lower_bound}"


def all_reducts(name, table, relation):
    seconds, found = timed(partial(tca.find_reducts, table, relation=relation))
    return goal_row(f"All reducts of {name}, {relation}", f"{len(found):,} found", seconds, "1 Y")
