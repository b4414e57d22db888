"""Paper 5: how rules and approximations change under refinement and coarsening."""

from comparison import Comparison

import tca_asp as tca

weather = tca.read_table("example:weather")
values = Comparison(__doc__)
steps = tca.find_trend(weather, ["+temperature", "+humidity", "+windy"], "outlook", details=True)
values.check("condition classes", [3, 8, 11, 14], [step.classes for step in steps])
values.check(
    "certain rules",
    [1, 5, 10, 14],
    [step.certain for step in steps],
    corrected=[1, 5, 9, 14],
    because="the paper puts object 6 in both decision classes",
)
values.check("uncertain rules", [4, 6, 4, 0], [step.uncertain for step in steps])
values.check("objects in the lower approximation", [4, 7, 10, 14], [step.lower for step in steps])
values.check(
    "size of the union of the upper approximations",
    "grows (Lemma 1)",
    [len(set().union(*step.details.upper.values())) for step in steps],
    corrected=[14] * 4,
    because="that union is always every object",
)
removal = tca.find_trend(weather, ["+decision:windy", "-decision:windy"], "outlook, humidity")[2]
values.check(
    "certain rules when a decision is removed",
    "fell",
    removal.observed_certain,
    corrected="rose",
    because="coarser decision classes hold every condition class that the finer ones did",
)
values.finish()
