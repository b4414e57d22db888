"""Paper 3: simplest decision rules from central concepts."""

from comparison import Comparison, experiment

import tca_asp as tca


def measure(table, arguments):
    rules = tca.find_rules(table, "central", timeout=arguments.timeout)
    half = tca.evaluate(table, "central", half=True, seed=arguments.seed, timeout=arguments.timeout)
    return {
        "rules": len(rules),
        "mean length": round(rules.mean_length, 2),
        "recognition rate": round(half.accuracy, 4),
        "remark": "; ".join(rules.notes[1:]) if rules.complete else "incomplete",
    }


table = tca.read_table("example:central")
values = Comparison(__doc__)
concepts = tca.find_concepts(table, "classical")
comprehensive = [
    concept
    for concept in concepts
    if concept.extent and {name.startswith("d=") for name in concept.intent} == {True, False}
]
values.check("concepts", 28, len(concepts))
values.check("comprehensive concepts", 14, len(comprehensive))
values.check("central concepts", 10, tca.count_concepts(table, "central"))
paper = [
    "b=1 -> d=3",
    "a=1, b=2 -> d=3",
    "a=1, b=0 -> d=2",
    "a=2, b=2 -> d=2",
    "a=3, b=0 -> d=1",
    "a=3, b=2 -> d=1",
]
values.check(
    "rules of the published procedure", paper, list(map(str, tca.find_rules(table, "central")))
)
values.check(
    "minimal rules in all",
    6,
    len(tca.find_rules(table, "all")),
    corrected=10,
    because="the paper says that its procedure finds them all",
)
values.check("fewest rules that cover", 6, len(tca.find_rules(table, "fewest")))
values.finish()
experiment("Rule count, rule length and recognition rate.", measure)
