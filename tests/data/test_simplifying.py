import numpy as np
import pytest
from support import context_pair, numbers

import tca_asp as tca
from tca_asp import reference

KINDS = ["classical", "oe", "ae"]


@pytest.mark.parametrize("kind", KINDS)
def test_clarifying_and_reducing_agree_with_the_reference(kind):
    for seed in range(120):
        context, plain = context_pair(seed)
        incidence = reference.Incidence(plain, kind)
        clarified, reduced = tca.clarify(context, kind), tca.reduce(context, kind)
        for ours, theirs in ((clarified, incidence.clarified()), (reduced, incidence.reduced())):
            assert (numbers(ours.objects), numbers(ours.attributes)) == theirs, seed
            assert ours == context.select(ours.objects, ours.attributes)
        assert numbers(reduced.attributes) in plain.reducts("lattice", kind)


@pytest.mark.parametrize("kind", KINDS)
def test_decisions_stay_and_the_conditions_left_are_a_reduct(kind):
    for seed in range(5, 35):
        context, plain = context_pair(seed, decisions=1)
        for smaller in (tca.clarify(context, kind), tca.reduce(context, kind)):
            assert np.array(smaller.attributes)[smaller.decisions] == [context.attributes[-1]]
            assert tca.count_concepts(smaller, kind) == len(plain.concepts(kind))
        assert numbers(smaller.attributes) - plain.decisions in plain.reducts("lattice", kind)


def test_the_note_says_what_went():
    mixed = tca.read_context("example:mixed")
    assert "merged 1 attribute (c into not b)" in tca.clarify(mixed).note
    assert "merged nothing" in tca.clarify(mixed, "classical").note
    assert "dropped 1 attribute (c), which leaves 4 objects, 3 attr" in tca.reduce(mixed).note


@pytest.mark.parametrize("target", ["out.cxt", "out.csv"])
def test_convert_reduces(tca_command, target):
    source = "example:lattice-reducts"
    result = tca_command("convert", source, target, "--reduce", "--kind", "classical")
    assert "dropped 2 attributes (b, e) and 1 object (4)" in result.err
    assert tca.read_context(target) == tca.reduce(tca.read_context(source), "classical")
    assert "4 into 2" in tca_command("convert", source, target, "--clarify").err


def test_a_kind_needs_a_job_and_a_lattice(tca_command):
    command = "convert", "example:mixed", "out.cxt", "--kind"
    assert "without --clarify or --reduce" in tca_command(*command, "ae").err
    assert "--kind must be one of" in tca_command(*command, "merged", "--reduce").err
