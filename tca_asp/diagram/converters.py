"""The libraries that write PNG, PDF and GraphML. A child process loads this, so it imports little."""

from typing import Any

from tca_asp.base.errors import optional_module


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
