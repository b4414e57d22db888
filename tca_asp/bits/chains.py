"""Items that are coarser and finer levels of one another. Sets of items are Python integers."""

from collections.abc import Iterable, Sequence
from itertools import pairwise


class Chains:
    """Each chain goes from its coarsest level to its finest. A level implies those before it.

    >>> chains = Chains([(0, 1, 2)])
    >>> [bin(each(0b1010)) for each in (chains.with_coarser, chains.with_finer)]
    ['0b1011', '0b1110']
    >>> bin(chains.finest(0b1011))
    '0b1010'
    """

    def __init__(self, chains: Iterable[Sequence[int]] = ()) -> None:
        self.chains = tuple(chains)
        self.steps = [step for chain in self.chains for step in pairwise(chain)]
        """Each level that has a finer one, with the next."""

    def __bool__(self) -> bool:
        return bool(self.steps)

    def with_coarser(self, items: int) -> int:
        for coarse, fine in reversed(self.steps):
            items |= (items >> fine & 1) << coarse
        return items

    def with_finer(self, items: int) -> int:
        for coarse, fine in self.steps:
            items |= (items >> coarse & 1) << fine
        return items

    def finest(self, items: int) -> int:
        """The items that no other of them implies."""
        items = self.with_coarser(items)
        for coarse, fine in self.steps:
            items &= ~((items >> fine & 1) << coarse)
        return items


NO_CHAINS = Chains()
