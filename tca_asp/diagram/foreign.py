"""Library calls that cannot be interrupted, and a child process in which they can be ended."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit, optional_module

T = TypeVar("T")
_LONGEST_WAIT_SECONDS = 1_000_000
"""Operating systems count a wait in 32 bits of milliseconds."""
_CHILD = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
"""


def within(deadline: Deadline, call: Callable[[], T]) -> T:
    """The result of a call that can be pickled, or `TimeLimit`.

    A thread would not do, since these libraries hold the interpreter's lock.
    """
    if deadline.remaining is None:
        return call()
    deadline.check()
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", _CHILD],
            input=pickle.dumps(sys.path) + pickle.dumps(call),
            capture_output=True,
            timeout=min(deadline.remaining, _LONGEST_WAIT_SECONDS),
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise TimeLimit from None
    if child.returncode:
        reason = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise TcaError(f"drawing failed: {reason or f'exit status {child.returncode}'}")
    return cast(T, pickle.loads(child.stdout))


def image(svg: str, format: str, scale: float) -> bytes:
    converter = optional_module("vl_convert", "images")
    content: bytes = (
        converter.svg_to_png(svg, scale=scale) if format == "png" else converter.svg_to_pdf(svg)
    )
    return content


def graphml(about: dict[str, Any], nodes: list[dict[str, Any]], edges: list[list[int]]) -> str:
    import networkx

    graph = networkx.DiGraph(**about)
    graph.add_nodes_from(enumerate(nodes))
    graph.add_edges_from(edges)
    return "\n".join(networkx.generate_graphml(graph)) + "\n"
