"""The search for hitting sets of a few items, among clauses that may number millions.

The lister in `hitting_sets.py` carries every clause down its tree, which is what lets it visit
minimal sets only. Under a tight bound on the size nearly every branch fails, and a dozen short
clauses show it, so this search carries a few and reads the others only when those do not suffice.

The branching is the usual one, on a short clause; the way to carry few clauses is ours.

>>> clauses, (nothing, everything) = np.uint64([[0b011], [0b110]]), np.uint64([[0], [0b111]])
>>> np.vstack([*short_hitting_sets(clauses, nothing, everything, 1, Deadline())]).tolist()
[[2]]
"""

from collections.abc import Iterator, Sized

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Words, not_empty, sizes
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import ONE, Array, count_bits, lowest_bit, scratch, unsigned, width_of

_START, _END, _ROOM, _REST_DEPTH, _REST_LINE = range(5)
_CHOSEN, _ALLOWED, _BRANCHES = range(3)

_ROOM_FOR_TWO, _ROOM_GROWTH = 32, 3
"""The clauses that a node keeps if two items are left to choose, and the factor for each more."""
_MOST_ROOM = 1 << 17
"""In words, for one node."""
_FEWEST_KEPT = 8
"""With fewer of its parent's clauses left, a node fetches more from further up."""
_RANKED_FROM, _RANKING_LINES = 4, 128
"""With so many items left to choose, it pays to try first the one that hits most of so many clauses."""
_BLOCK = 8
"""Clauses are read so many at a time, with no branch between them."""
_FEW_CLAUSES = 60
"""With no more, the search may well finish before its compiled form has loaded."""


def short_hitting_sets(
    clauses: Words,
    require: Words,
    within: Words,
    max_size: int,
    deadline: Deadline,
    *,
    none_shorter: bool = False,
) -> Iterator[Words]:
    """The minimal hitting sets between `require` and `within` that have at most `max_size` items.

    There is a batch, often empty, after each slice of work. The clauses should come shortest
    first. `none_shorter` promises that no set inside `within` with fewer items hits them all,
    which spares the test of minimality.
    """
    words, free = clauses.shape[1], max_size - int(sizes(require))
    allowed, unhit = within & ~require, clauses.compress(~not_empty(clauses & require), axis=0)
    if free < 0 or (len(unhit) and not free):
        return
    if not len(unhit):
        own = np.bitwise_or.reduce(clauses[sizes(clauses & require) == 1])
        if not (require & ~own).any():
            yield require[None].copy()
        return
    free = min(free, len(unhit), int(sizes(allowed)))
    nodes, room = np.zeros((free + 1, 5), np.int64), _ROOM_FOR_TWO
    for depth in range(free - 2, 0, -1):
        nodes[depth, _ROOM] = min(room, len(clauses))
        room = min(room * _ROOM_GROWTH, max(_MOST_ROOM // words, _ROOM_FOR_TWO))
    nodes[0] = 0, len(clauses), len(clauses), -1, 0
    nodes[1:, _START] = np.cumsum(nodes[:-1, _ROOM] + _BLOCK)
    lines = np.full((nodes[-1, _START] + _BLOCK, words), -1, np.int64)
    lines[: len(clauses)] = clauses.view(np.int64)
    sets = np.zeros((free + 1, 3, words), np.int64)
    branches = unhit[sizes(unhit & allowed).argmin()] & allowed
    sets[0] = np.array([require, allowed, branches]).view(np.int64)
    del unhit
    found, depth = np.empty((64 * words + (1 << 12), words), np.int64), 0
    advance = Runner(_advance, deadline, large=len(clauses) > _FEW_CLAUSES)
    while depth >= 0:
        deadline.check()
        depth, count = advance(
            width_of(words), lines, nodes, sets, depth, free, none_shorter, found
        )
        yield found[:count].view(np.uint64).copy()


def _advance(
    width: Sized,
    lines: Array,
    nodes: Array,
    sets: Array,
    depth: int,
    free: int,
    none_shorter: bool,
    found: Array,
    steps: int,
) -> tuple[int, int]:
    """Depth first, adding up to `free` items. Returns the new depth (-1 at the end) and the sets found.

    The root's stretch of `lines` is all clauses. Any other node's holds the first few that its
    items miss, and names the line of an ancestor at which it stopped reading. So every clause that
    a node misses is in its stretch, or from that line on in the ancestor's, and so on up to the
    root. A block of lines that hold every item follows each stretch, so reading may overshoot.
    The branches are the allowed items of a short clause, and each is barred from those after it.
    """
    words = len(width)
    chosen, allowed, common, seen = scratch(width), scratch(width), scratch(width), scratch(width)
    count, taken = 0, 0

    def misses(line: int) -> int:
        """1 if the line holds no chosen item, else 0."""
        shared = np.int64(0)
        for w in range(words):
            shared |= lines[unsigned(line), w] & chosen[w]
        return int(shared == 0)

    def is_empty(items: Array) -> bool:
        some = np.int64(0)
        for w in range(words):
            some |= items[w]
        return bool(some == 0)

    def is_minimal() -> tuple[bool, int]:
        """Whether each chosen item has a clause of its own, and the lines read to find out."""
        for w in range(words):
            seen[w] = 0
        line, lacking = 0, np.int64(1)
        while lacking and line < nodes[0, _END]:
            hits, lacking = 0, np.int64(0)
            for w in range(words):
                hits += count_bits(lines[line, w] & chosen[w])
            for w in range(words):
                seen[w] |= lines[line, w] & -int(hits == 1)
                lacking |= chosen[w] & ~seen[w]
            line += 1
        return lacking == 0, line

    def next_branch(node: int, ranked: bool) -> int:
        """The item to try next, or -1."""
        best, most = -1, -1
        start = nodes[node, _START]
        for w in range(words):
            waiting = sets[node, _BRANCHES, w]
            while waiting and (ranked or best < 0):
                bit, hits = lowest_bit(waiting), 0
                waiting &= waiting - 1
                if ranked:
                    for line in range(start, min(nodes[node, _END], start + _RANKING_LINES)):
                        hits += (lines[unsigned(line), w] >> bit) & 1
                if hits > most:
                    best, most = 64 * w + bit, hits
        return best

    def keep_common_items(node: int) -> int:
        """Cut `common` down to the items of all missed clauses. Returns the lines read."""
        line, read = nodes[node, _START], 0
        while node >= 0 and not is_empty(common):
            for offset in range(_BLOCK):
                hit = misses(line + offset) - 1
                for w in range(words):
                    common[w] &= lines[unsigned(line + offset), w] | hit
            line, read = line + _BLOCK, read + _BLOCK
            if line >= nodes[node, _END]:
                node, line = nodes[node, _REST_DEPTH], nodes[node, _REST_LINE]
        return read

    def fill(child: int) -> int:
        """Give a node its stretch. Returns the lines read."""
        node, start = child - 1, nodes[child, _START]
        line, end, full, read = nodes[node, _START], start, start + nodes[child, _ROOM], 0
        while node >= 0 and end < full:
            first, stop = line, nodes[node, _END]
            while line < stop and end < full:
                for w in range(words):
                    lines[unsigned(end), w] = lines[unsigned(line), w]
                end += misses(line)
                line += 1
            read += line - first
            if line == stop:
                node, line = nodes[node, _REST_DEPTH], nodes[node, _REST_LINE]
                full = min(full, start + _FEWEST_KEPT)
        for offset in range(_BLOCK):
            for w in range(words):
                lines[unsigned(end + offset), w] = -1
        nodes[child, _END], nodes[child, _REST_DEPTH], nodes[child, _REST_LINE] = end, node, line
        return read

    def shortest_line(node: int) -> int:
        best = np.int64(1) << 62
        for line in range(nodes[node, _START], nodes[node, _END]):
            size = 0
            for w in range(words):
                size += count_bits(lines[unsigned(line), w] & allowed[w])
            best = min(best, size << 40 | np.int64(line))
        return int(best & ((1 << 40) - 1))

    def disjoint_lines(node: int) -> int:
        """A number of clauses of which no allowed item hits two."""
        for w in range(words):
            seen[w] = 0
        disjoint = 0
        for line in range(nodes[node, _START], nodes[node, _END]):
            shared = np.int64(0)
            for w in range(words):
                shared |= lines[unsigned(line), w] & seen[w]
            if shared == 0:
                disjoint += 1
                for w in range(words):
                    seen[w] |= lines[unsigned(line), w] & allowed[w]
        return disjoint

    while depth >= 0 and taken < steps and count + 64 * words < len(found):
        item = next_branch(depth, free - depth >= _RANKED_FROM)
        if item < 0:
            depth -= 1
            continue
        taken += words
        below, left = depth + 1, free - depth - 1
        for w in range(words):
            added = np.int64(w == item >> 6) << (item & 63)
            sets[depth, _BRANCHES, w] &= ~added
            sets[depth, _ALLOWED, w] &= ~added
            chosen[w], allowed[w] = sets[depth, _CHOSEN, w] | added, sets[depth, _ALLOWED, w]
            common[w] = added | (allowed[w] if left else 0)

        if left > 1:
            taken += fill(below) * words
            if nodes[below, _END] > nodes[below, _START]:
                shortest, size, choices = shortest_line(below), 0, 0
                for w in range(words):
                    sets[below, _CHOSEN, w], sets[below, _ALLOWED, w] = chosen[w], allowed[w]
                    sets[below, _BRANCHES, w] = lines[shortest, w] & allowed[w]
                    size += count_bits(sets[below, _BRANCHES, w])
                    choices += count_bits(allowed[w])
                if not size or (size * (left + 1) <= choices and disjoint_lines(below) > left):
                    continue
                # Where reading all clauses costs no more than the node did, spare items end it.
                if none_shorter or nodes[below, _ROOM] < nodes[0, _ROOM] or is_minimal()[0]:
                    depth = below
                continue
        else:
            taken += keep_common_items(depth) * words
            if is_empty(common):
                continue

        # A missed clause would have taken the new item out of `common`. Then each item that is
        # left there completes a set; otherwise the set is complete as it is.
        complete = False
        for w in range(words):
            complete |= common[w] & chosen[w] != 0
        for word in range(words):
            last_items = common[word] & (chosen[word] if complete else -1)
            while last_items:
                last = ONE << lowest_bit(last_items)
                last_items ^= last
                before = chosen[word]
                chosen[word] |= last
                minimal, read = (True, 1) if none_shorter else is_minimal()
                for w in range(words):
                    found[count, w] = chosen[w]
                count, taken, chosen[word] = count + minimal, taken + read * words, before
    return depth, count
