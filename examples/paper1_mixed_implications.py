"""Paper 1: three-way concept lattices, and mixed implications read from their line diagrams."""

from comparison import Comparison, letters

import tca_asp as tca

context = tca.read_context("example:mixed")
values = Comparison(__doc__)
lattices = {kind: tca.build_lattice(context, kind) for kind in ("classical", "oe", "ae")}
for kind, paper in {"classical": (6, 6), "oe": (11, 16), "ae": (11, 16)}.items():
    lattice = lattices[kind]
    values.check(f"{kind} concepts and cover edges", paper, (len(lattice), len(lattice.edges)))

labelled = {
    f"{label.attributes} on ({letters(concept.extent)}, ({'/'.join(map(letters, concept.intent))}))"
    for concept, label in zip(lattices["oe"], lattices["oe"].labels)
    if any(label.attributes)
}
paper = {
    "a on (4, (ac/bd))",
    "not a on (123, (/a))",
    "b, not c on (12, (b/ac))",
    "c, not b on (34, (c/bd))",
    "d on (1, (bd/ac))",
    "not d on (234, (/d))",
}
values.check("attribute labels of the OE diagram", paper, labelled)

for implication, counterexamples in {
    "d -> b, not c": (),
    "a, c -> not b, not d": (),
    "c -> a, not b": ("3",),
    "c, not a -> b, not d": ("3",),
}.items():
    verdict = tca.check_implication(lattices["oe"], implication)
    paper = not counterexamples, counterexamples
    values.check(
        f"{implication}: holds, counterexamples", paper, (verdict.holds, verdict.counterexamples)
    )

values.check(
    "premises of the canonical mixed basis",
    "left open",
    {str(implication.premise) for implication in tca.find_basis(context)},
    corrected={"a", "b", "c", "d", "not b", "not c"},
    because="no error: the paper names the basis as an open problem",
)
values.finish()
