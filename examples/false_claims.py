"""Finds the papers' false claims afresh: each is a function, and the search gives a smallest case."""

import sys

import tca_asp as tca


def merged_concepts_form_a_lattice(context):
    """Paper 2: the merged concepts of a context form a lattice."""
    return tca.build_lattice(context, "merged").is_lattice


def each_half_of_a_rule_holds(context):
    """Paper 2: if (A, B) and (C, D) have the same OE extent, then whoever has A has C."""
    conditions = context.take(columns=range(context.shape[1] - 1))
    for decided in tca.find_concepts(context.take(columns=[context.shape[1] - 1])):
        had = conditions.intent(decided.extent).positive
        linked = conditions.close_objects(decided.extent) == decided.extent
        concluded = set(context.extent(decided.intent.positive))
        if linked and had and decided.extent and not set(context.extent(had)) <= concluded:
            return False
    return True


def oe_rules_are_ae_rules(context):
    """Paper 2, Theorem 5: in a consistent context, every OE rule is an AE rule."""

    def unsigned(kind):
        rules = tca.find_rules(context, kind)
        return {(frozenset(sum(rule.premise, ())), sum(rule.conclusion, ())) for rule in rules}

    consistent = all(tca.check_consistency(context, kind) for kind in ("oe", "ae"))
    return not consistent or unsigned("oe") <= unsigned("ae")


def the_procedure_finds_all_minimal_rules(table):
    """Paper 3: the procedure on central concepts finds every minimal rule."""
    return len(tca.find_rules(table, "central")) == len(tca.find_rules(table, "all"))


def the_matrix_gives_the_reducts(table):
    """Paper 4, Theorem 5: the minimal models of the discernibility function are the reducts."""
    return list(tca.find_reducts(table, 0.7, published=True)) == list(tca.find_reducts(table, 0.7))


CLAIMS = [
    (merged_concepts_form_a_lattice, tca.small_contexts(4, 4)),
    (each_half_of_a_rule_holds, tca.small_contexts(3, 2, decisions=1)),
    (oe_rules_are_ae_rules, tca.small_contexts(3, 2, decisions=1)),
    (the_procedure_finds_all_minimal_rules, tca.small_tables(4, 2)),
    (the_matrix_gives_the_reducts, tca.small_tables(4, 2, dont_care=True)),
]

if __name__ == "__main__":
    trials = [tca.find_counterexample(claim, cases) for claim, cases in CLAIMS]
    for (claim, _), trial in zip(CLAIMS, trials):
        print(claim.__doc__, tca.render(trial), sep="\n")
    sys.exit(any(trial.counterexample is None for trial in trials))
