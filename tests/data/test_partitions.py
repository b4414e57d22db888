import numpy as np

from tca_asp.bits import partitions
from tca_asp.bits.sets import pack, sizes


def test_few_rows_are_partitioned_like_many(monkeypatch):
    def results(codes, sets):
        found = [
            partitions.partition([(column, 3) for column in codes], codes.shape[1]),
            partitions.equal_rows(sets),
            partitions.renumber(sizes(sets), 71),
        ]
        return [(classes.tolist(), count) for classes, count in found]

    for seed in range(60):
        chance = np.random.default_rng(seed)
        given = (
            chance.integers(-1, 3, (seed % 4, seed % 13)),
            pack(chance.random((seed % 11, 70)) < 0.02),
        )
        few = results(*given)
        with monkeypatch.context() as patch:
            patch.setattr(partitions, "_FEW_ROWS", -1)
            assert results(*given) == few, seed
