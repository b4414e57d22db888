"""Sparse data: loading retail, and counting classical concepts side by side with pyfim."""

import statistics
import sys
from functools import partial

import fim
from inputs import DATA
from measuring import PEER_SECONDS, goal_row, peak_memory, peer, timed

import tca_asp as tca
from tca_asp.bits.sparse import Sparse

SUPPORTS = {"retail": (500, 100, 10, 5), "T10I4D100K": (1_000, 100, 20, 5)}


def rows():
    paths = {name: DATA / "sparse" / f"{name}.dat.xz" for name in SUPPORTS}
    if not all(path.is_file() for path in paths.values()):
        return []
    found, times, ratios = [_loading(paths["retail"])], [], []
    for name, path in paths.items():
        context = tca.read_context(path)
        baskets = [row.tolist() for row in Sparse.of(context.crosses.cells)]
        for support in SUPPORTS[name]:
            seconds, count, ratio = _counting(context, baskets, support)
            result = f"{count:,}; {ratio:.1f} times faster than pyfim"
            found.append(
                goal_row(f"Count {name}, support {support:,}", result, seconds, "No slower")
            )
            times.append(seconds)
            ratios.append(ratio)
    mean = f"{statistics.geometric_mean(ratios):.1f} times faster than pyfim (geometric mean)"
    return [*found, goal_row("All those counts", mean, sum(times), "2 times")]


def _loading(path):
    seconds, peak = timed(partial(peak_memory, "tca.read_context(sys.argv[1])", path), 2)
    return goal_row("Start and load retail", f"{peak} MB", seconds, "1.5 s, 500 MB")


def _counting(context, baskets, support):
    """Our time and count, and at least how many times longer pyfim takes."""
    seconds, count = timed(
        partial(tca.count_concepts, context, "classical", min_support=support), 3
    )

    def job():  # pyfim leaves out the empty set.
        spectrum = fim.fpgrowth(baskets, target="c", supp=-support, zmin=0, report="#")
        return int(sum(spectrum.values())) + 1

    their_seconds, their_count = peer(job) or (PEER_SECONDS, count)
    if their_count != count:
        sys.exit(f"pyfim answers {their_count}, and we {count}")
    return seconds, count, their_seconds / seconds
