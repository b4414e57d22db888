"""An index of a basis by its premises, which finds those that lie inside a set.

A node has the items that are common to all premises under it, and those that any of them mentions;
if the common ones are a premise, it has that rule. Node 0 is the root, and has nothing in common.
A child has more in common than its parent, and the first such item is its key. A node's children
stand together in `children`, in the order of their keys, with room up to a power of two.

The layout is ours. `pseudo_closed.py` searches it, and has an example.
"""

from collections.abc import Sized

import numpy as np

from tca_asp.kernels.words import ONE, Array, count_bits, lowest_bit

NONE = -1
COMMON, MENTIONED, KEYS, RULE = range(4)
"""A node is a row of three sets, a rule, and the place of its first child. The first four start at
these multiples of a set's words."""


def empty_trie(words: int) -> Array:
    trie = np.zeros((1, RULE * words + 2), np.int64)
    trie[0, RULE * words] = NONE
    return trie


def insert(
    width: Sized, trie: Array, children: Array, basis: Array, rule: int, nodes: int, slots: int
) -> tuple[int, int]:
    """Index one more rule. Returns how many `nodes` and `slots` of `children` are then used, which
    grow by at most two, and by at most twice the number of items."""
    words = len(width)
    common, mentioned, keys = COMMON * words, MENTIONED * words, KEYS * words
    rule_of, first_of = RULE * words, RULE * words + 1
    node, leaf = np.int64(0), nodes
    for w in range(words):
        trie[leaf, common + w] = trie[leaf, mentioned + w] = basis[rule, 0, w]
        trie[leaf, keys + w] = 0
    trie[leaf, rule_of], trie[leaf, first_of] = rule, 0
    nodes += 1
    while True:
        for w in range(words):
            trie[node, mentioned + w] |= trie[leaf, common + w]
        key = first_difference(width, trie, leaf, node)
        if key == NONE:
            trie[node, rule_of] = rule
            return nodes, slots
        first, place = trie[node, first_of], keys_before(width, trie, node, key)
        if not (trie[node, keys + (key >> 6)] >> (key & 63)) & 1:
            break
        node = children[first + place]
        key = first_difference(width, trie, node, leaf)
        if key != NONE:  # What the two have in common becomes a node above both.
            for w in range(words):
                trie[nodes, common + w] = trie[node, common + w] & trie[leaf, common + w]
                trie[nodes, mentioned + w] = trie[node, mentioned + w]
                trie[nodes, keys + w] = 0
            trie[nodes, keys + (key >> 6)] = ONE << (key & 63)
            trie[nodes, rule_of], trie[nodes, first_of] = NONE, slots
            children[slots] = node
            children[first + place] = node = np.int64(nodes)
            nodes, slots = nodes + 1, slots + 1

    size = keys_before(width, trie, node, 64 * words)
    if size & (size - 1) == 0:
        for child in range(size):
            children[slots + child] = children[first + child]
        trie[node, first_of] = first = slots
        slots += max(1, 2 * size)
    for child in range(size, place, -1):
        children[first + child] = children[first + child - 1]
    children[first + place] = leaf
    trie[node, keys + (key >> 6)] |= ONE << (key & 63)
    return nodes, slots


def first_difference(width: Sized, trie: Array, node: np.int64 | int, other: np.int64 | int) -> int:
    """The first item that is common under one node and not under the other."""
    common = COMMON * len(width)
    for w in range(len(width)):
        more = trie[node, common + w] & ~trie[other, common + w]
        if more:
            return 64 * w + lowest_bit(more)
    return NONE


def keys_before(width: Sized, trie: Array, node: np.int64, item: int) -> int:
    keys, before = KEYS * len(width), 0
    for w in range(item >> 6):
        before += count_bits(trie[node, keys + w])
    if item & 63:
        before += count_bits(trie[node, keys + (item >> 6)] & ~(-ONE << (item & 63)))
    return before
