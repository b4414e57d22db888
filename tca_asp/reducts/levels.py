"""The levels of a multi-scale table, checked against its cells."""

from collections.abc import Sequence

import numpy as np

from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.message import Message
from tca_asp.bits.chains import NO_CHAINS, Chains
from tca_asp.data.table import DecisionTable
from tca_asp.schema.columns import Column
from tca_asp.schema.cutting import GIVEN


def chains_of(table: DecisionTable, levels: Sequence[Sequence[str]]) -> Chains:
    if not levels:
        return NO_CHAINS
    names, columns = table.column_names, table.resolved
    chains = Chains([names.find(name) for name in chain] for chain in levels)
    positions = [at for chain in chains.chains for at in chain]
    for at in positions:
        name, schema = quoted(columns[at].name), columns[at].schema
        if positions.count(at) > 1:
            raise TcaError(Message("{levels} has column {} twice", name))
        if schema.cut_by not in (None, GIVEN):
            template = "the level {} was cut into intervals; read the table with it in {categories}"
            raise TcaError(Message(template, name))
        if len(gaps := np.flatnonzero(columns[at].codes < 0)):
            template = (
                "the level {} has a don't-care or lost cell, in row {}; {levels} needs values"
            )
            raise TcaError(Message(template, name, quoted(table.objects[gaps[0]])))
    for coarse, fine in chains.steps:
        _check_determines(columns[fine], columns[coarse], table.objects)
    return chains


def _check_determines(fine: Column, coarse: Column, objects: Sequence[str]) -> None:
    _, firsts, which = np.unique(fine.codes, return_index=True, return_inverse=True)
    if len(strays := np.flatnonzero(coarse.codes != coarse.codes[firsts[which]])):
        rows = firsts[which[strays[0]]], strays[0]
        texts = [fine.name, coarse.name, *(objects[row] for row in rows)]
        texts += [fine.values[fine.codes[rows[0]]], *(coarse.values[coarse.codes[r]] for r in rows)]
        template = (
            "{} does not determine {}: rows {} and {} share {}, but have {} and {}; {levels} goes "
            "from the coarsest to the finest"
        )
        raise TcaError(Message(template, *map(quoted, texts)))
