"""Puts a benchmark's table in its place in the docs."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def publish(name, text):
    print(f"\n{text}\n", flush=True)
    page = DOCS / "benchmarks.md"
    place = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    page.write_text(place.sub(lambda _: text + "\n", page.read_text("utf-8"), count=1), "utf-8")
