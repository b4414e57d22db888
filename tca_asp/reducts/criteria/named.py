"""Everything that a reduct can be asked to keep, by the name that `preserve` takes."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from tca_asp.data.context import Data, as_context, as_table, checked, with_decisions
from tca_asp.data.kinds import Kind, lattice_kind
from tca_asp.names.statements import Names
from tca_asp.reducts.criteria import characteristic, contexts, incidence
from tca_asp.reducts.criteria.criterion import Criterion
from tca_asp.reducts.criteria.disorder import ENTROPY, GINI, exact_epsilon, little_disorder
from tca_asp.reducts.criteria.distribution import DistributionCriterion
from tca_asp.reducts.criteria.pairs import same_blocks
from tca_asp.reducts.items import column_names
from tca_asp.rough.distribution import Approximating, exact_beta
from tca_asp.rough.numeric import as_relation
from tca_asp.rough.three_way import Losses, Thresholds


class Setting(NamedTuple):
    default: Any
    checked: Callable[[Any], Any]
    """From what the user gave to what a criterion gets."""
    phrase: str = ""
    """What a heading adds for a value other than the default, unless it names the setting anyway."""


SETTINGS = {
    "beta": Setting(Fraction(1), exact_beta),
    "epsilon": Setting(Fraction(0), exact_epsilon, " within epsilon {}"),
    "kind": Setting(Kind.OE, lattice_kind),
    "monotone": Setting(False, bool),
    "thresholds": Setting(None, Thresholds.of, " at the thresholds {}"),
    "losses": Setting(None, Losses.of, " at the losses {}"),
    "relation": Setting(None, as_relation, " under {}"),
}


class Preserved(NamedTuple):
    described: str
    """What is kept, for a result's heading. `{beta}` and the like stand for the settings."""
    criterion: Callable[..., Criterion]
    """It gets the data, a deadline and, as keywords, the `SETTINGS` that it takes."""
    takes: tuple[str, ...] = ()
    """The options that it heeds. Any other is refused."""
    prepared: Callable[[Data], Any] = as_table
    """What `criterion` gets of the user's data."""
    decides: bool = True
    """Whether it needs a decision. If not, none is guessed."""
    items: Callable[[Any], Names] = column_names
    """What a reduct is a set of, in the prepared data."""
    derived: Callable[..., Any] | None = None
    """Long work that makes the items of the prepared data. It is called as `criterion` is."""


CRITERIA = {
    **{
        str(name): Preserved(
            f"the {name} distribution at beta {{beta}}",
            partial(DistributionCriterion, name),
            ("beta", "published"),
        )
        for name in Approximating
    },
    "blocks": Preserved("the blocks", same_blocks, ("published",), decides=False),
    "positive-region": Preserved(
        "the positive region", characteristic.positive_region, ("epsilon", "relation", "greedy")
    ),
    "generalized-decision": Preserved(
        "the generalized decision", characteristic.generalized_decision, ("relation",)
    ),
    "distribution": Preserved("each class's share", characteristic.distribution, ("relation",)),
    "max-distribution": Preserved(
        "the most frequent classes", characteristic.max_distribution, ("relation",)
    ),
    "dependency": Preserved(
        "the dependency degree at beta {beta}", characteristic.dependency, ("beta", "relation")
    ),
    "regions": Preserved(
        "the three regions", characteristic.regions, ("thresholds", "losses", "relation")
    ),
    "gini": Preserved(
        "the Gini index within epsilon {epsilon}",
        partial(little_disorder, GINI),
        ("epsilon", "greedy"),
    ),
    "entropy": Preserved(
        "the entropy within epsilon {epsilon}",
        partial(little_disorder, ENTROPY),
        ("epsilon", "greedy"),
    ),
    "lattice": Preserved(
        "the {kind} lattice", contexts.SameLattice, ("kind",), as_context, decides=False
    ),
    "granules": Preserved(
        "the {kind} granules", contexts.same_granules, ("kind",), as_context, decides=False
    ),
    "incidence": Preserved(
        "the incidence, by {kind} concepts",
        incidence.CellsCovered,
        ("kind",),
        checked,
        decides=False,
        items=attrgetter("names"),
        derived=incidence.NamedConcepts,
    ),
    "consistency": Preserved(
        "{kind} consistency", contexts.SameDecisionClosures, ("kind",), with_decisions
    ),
}
