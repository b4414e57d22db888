"""The objects that each rule stands on."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError
from tca_asp.base.message import Message
from tca_asp.data.context import Data, as_table, with_decisions
from tca_asp.names.names import Signed
from tca_asp.rules.methods import METHODS
from tca_asp.rules.prediction import predict_sheet
from tca_asp.rules.rule_set import RuleSet
from tca_asp.schema.columns import STAR
from tca_asp.schema.options import Choices


def covered_objects(rules: RuleSet, data: Data) -> Iterator[tuple[str, ...]]:
    """For each rule, the objects whose known cells meet it or, in a list, those that it decides."""
    if rules.encoding:
        raise TcaError(Message("{objects} does not go with {encoding}; tca concepts names them"))
    if not METHODS[rules.method].predicts:
        context = with_decisions(data)
        yield from (tuple(map(str, context.extent(Signed(*rule.premise)))) for rule in rules)
        return
    table = as_table(data)
    if rules.ordered:
        answers = predict_sheet(rules, table.sheet, Choices(), Deadline()) if len(rules) else ()
        numbers = np.array([each.number if each.basis == "match" else 0 for each in answers])
        yield from (tuple(compress(table.objects, numbers == at + 1)) for at in range(len(rules)))
        return
    columns = {
        own.name: (own.schema, read.codes) for own, read in zip(table.conditions, table.resolved)
    }
    for rule in rules:
        met = np.ones(len(table), bool)
        for each in rule.conditions:
            schema, codes = columns[each.column]
            met &= each.met(codes, schema) & (codes != STAR)
        yield tuple(table.objects[row] for row in np.flatnonzero(met).tolist())
