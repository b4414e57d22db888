"""Paper 4: variable-precision reducts of incomplete tables, through maximal consistent blocks."""

from comparison import Comparison, experiment, letters

import tca_asp as tca


def measure(table, arguments):
    blocks = tca.approximate(table, 0.7, timeout=arguments.timeout).blocks
    found = tca.find_reducts(table, 0.7, limit=1_000_000, timeout=arguments.timeout)
    return {
        "blocks": len(blocks),
        "0.7-upper reducts": len(found) if found.minimal else 0,
        "shortest found": len(found[0].attributes) if found else "",
        "core": "" if found.core is None else len(found.core),
        "remark": "" if found.complete else f"incomplete ({found.stopped})",
    }


def reducts(table, beta, preserve, **query):
    found = tca.find_reducts(table, beta, preserve, **query)
    return {letters(r.attributes) + " (does not keep it)" * (not r.preserves) for r in found}


cars = tca.read_table("example:cars")
values = Comparison(__doc__)
result = tca.approximate(cars, 0.7)
values.check("blocks", ["1", "26", "3", "45", "56"], list(map(letters, result.blocks)))
for name, paper in {
    "upper": ["12456", "3", "456"],
    "lower": ["126", "3", ""],
    "pessimistic_lower": ["12", "3", ""],
}.items():
    ours = [letters(getattr(sets, name)) for sets in result.classes.values()]
    values.check(f"0.7-{name} approximations of good, poor, excellent", paper, ours)
for preserve, paper in {
    "upper": {"SX"},
    "lower": {"SX"},
    "pessimistic-lower": {"PSX", "MSX"},
}.items():
    values.check(
        f"0.7-{preserve}, published method", paper, reducts(cars, 0.7, preserve, published=True)
    )
for preserve in ("upper", "lower"):
    values.check(f"0.7-{preserve} reducts by the definition", {"SX"}, reducts(cars, 0.7, preserve))
values.check(
    "0.7-pessimistic-lower reducts by the definition",
    {"PSX", "MSX"},
    reducts(cars, 0.7, "pessimistic-lower"),
    corrected={"SX"},
    because="with *, the discernibility function does not describe the reducts (Theorem 5 fails)",
)
values.check(
    "0.6-upper: the published method's sets, and the reducts",
    "the same, by Theorem 5",
    (reducts(cars, 0.6, "upper", published=True), reducts(cars, 0.6, "upper")),
    corrected=({"SX (does not keep it)"}, {"PSX"}),
)

# The paper's second table cannot be rebuilt; this published one has both * and ?.
flu = tca.approximate(tca.read_table("example:flu"), 0.7, characteristic=True)
paper = ["16", "267", "345", "4", "145", "167", "67", "168"]
values.check("characteristic sets of flu", paper, [letters(s) for _, s in flu.characteristic_sets])
values.finish()
experiment("Blocks and 0.7-upper reducts.", measure)
