"""Writes api.md from the docstrings of the public names: `make api`.

The source is parsed and never imported, so the page is the same under any Python and any libraries.
"""

import ast
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "api.md"
WIDTH = 100

# A name goes under the subject of its module, or else of its package.
SUBJECTS = {
    "Contexts, tables and files": ("files", "data", "schema", "names", "report.inspection"),
    "Concepts and lattices": (
        "concepts",
        "factors",
        "data.kinds",
        "names.parts",
        "data.simplifying",
    ),
    "Implications": ("implications",),
    "Approximations and reducts": ("rough", "reducts", "trends"),
    "Rules and predictions": ("rules", "selection"),
    "Conjectures and encodings": ("conjectures", "solvers", "concepts.facts"),
    "Reports, diagrams and output": ("report", "diagram", "output"),
    "Results and errors": ("base",),
    "scikit-learn": ("sklearn",),
}

OPENING = """\
# API reference

Import these names from `tca_asp`, and the two estimators from `tca_asp.sklearn`. [Python](python.md)
introduces them, and `help()` on a function adds an example. [Type aliases](#type-aliases) explains the
short names in signatures. `make api` writes this page from the docstrings, so edit those instead."""


class Definition(NamedTuple):
    module: str
    node: ast.stmt


def page() -> str:
    subjects: dict[str, list[str]] = {subject: [] for subject in SUBJECTS}
    for name in sorted(public(), key=lambda name: (name[0].isupper(), name)):
        subjects[subject_of(public()[name].module)].append(name)
    index = ["| Subject | Names |", "| --- | --- |"]
    blocks = []
    for subject, names in subjects.items():
        index.append(f"| {subject} | {', '.join(map(link, names))} |")
        blocks.append(f"## {subject}")
        for name in names:
            blocks += [f"### {name}", *entry(public()[name])]
    blocks = [OPENING, "\n".join(index), *blocks, "## Type aliases", aliases(blocks)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def subject_of(module: str) -> str:
    subjects = {part: subject for subject, parts in SUBJECTS.items() for part in parts}
    inner = module.removeprefix("tca_asp.")
    return subjects.get(inner) or subjects[inner.split(".")[0]]


def link(name: str) -> str:
    """A class comes after a function of the same name, and GitHub numbers the second anchor."""
    if name not in public():
        return f"`{name}`"
    repeat = "-1" if name != name.lower() and name.lower() in public() else ""
    return f"[`{name}`](#{name.lower()}{repeat})"


def entry(definition: Definition) -> Iterator[str]:
    module, node = definition
    if isinstance(node, ast.FunctionDef):
        yield code_block(node.name, parameters(module, node), returns(module, node))
        yield description(ast.get_docstring(node))
        return
    text = ast.get_docstring(node) or ""
    for member in node.body:
        if name_of(member) == "__init__" and "Args:" in text:
            yield code_block(node.name, parameters(module, member), "")
    yield description(text)
    yield " ".join(ancestry(definition))
    if items := members(definition):
        yield "Members:"
        yield "\n".join(items.values())


def description(docstring: str | None) -> str:
    """A docstring without its examples, and with its arguments as a list."""
    prose, _, arguments = (docstring or "").split(">>>")[0].partition("Args:\n")
    listed = re.sub(r"^    (\w+(?:,\s+\w+)*):", bulleted, arguments, flags=re.M)
    if listed:
        prose += "Arguments:\n\n" + re.sub(r"^ {8}", "  ", listed, flags=re.M)
    return escaped(prose).strip()


def bulleted(names: re.Match[str]) -> str:
    return "- " + re.sub(r"\w+", r"`\g<0>`", names[1]) + ":"


def escaped(text: str) -> str:
    """Outside code, Markdown would take `*` for emphasis and `<` for a tag."""
    return re.sub(r"(`[^`]*`)|[*<]", lambda found: found[1] or "\\" + found[0], text)


def code_block(name: str, listed: list[str], ending: str) -> str:
    line = f"{name}({', '.join(listed)}){ending}"
    if len(line) > WIDTH:
        unbroken = ", ".join(parameter.replace(" ", "\0") for parameter in listed)
        lines = textwrap.wrap(unbroken, WIDTH - 4, break_long_words=False, break_on_hyphens=False)
        line = "\n    ".join([f"{name}(", *lines]).replace("\0", " ") + f"\n){ending}"
    return f"```python\n{line}\n```"


def parameters(module: str, function: ast.FunctionDef) -> list[str]:
    def written(argument: ast.arg, default: ast.expr | None) -> str:
        text = f"{argument.arg}: {quoted(module, argument.annotation)}"
        if isinstance(default, ast.Name) and (constant := find(module, default.id)):
            return f"{text} = {quoted(constant.module, constant.node.value)}"
        return f"{text} = {quoted(module, default)}" if default else text

    given = function.args
    plain = [argument for argument in given.args if argument.arg not in ("self", "cls")]
    defaults = [None] * (len(plain) - len(given.defaults)) + given.defaults
    keywords = list(map(written, given.kwonlyargs, given.kw_defaults))
    star = ["*"] if keywords else []
    if given.vararg:
        star = ["*" + written(given.vararg, None)]
    return [*map(written, plain, defaults), *star, *keywords]


def returns(module: str, function: ast.FunctionDef) -> str:
    return f" -> {quoted(module, function.returns)}"


def bases(definition: Definition) -> Iterator[tuple[str, str, Definition | None]]:
    """Each base's name, the type in its brackets, and its definition if the package has it."""
    for base in definition.node.bases:
        name, _, item = quoted(definition.module, base).removesuffix("]").partition("[")
        yield name, item, find(definition.module, name)


def ancestry(definition: Definition) -> Iterator[str]:
    for name, item, base in bases(definition):
        if name.endswith("Items") and item in public():
            yield f"It is a sequence of {link(item)}."
        if name in public() or name.endswith(("Error", "Exception")):
            yield f"It extends {link(name)}."
        elif name == "NamedTuple":
            yield "It is a named tuple."
        elif base:
            yield from ancestry(base)


def members(definition: Definition) -> dict[str, str]:
    """A list item for each public field and method, with those of bases that have no entry."""
    module, node = definition
    items = {}
    for member, following in pairwise([*node.body, None]):
        name = name_of(member)
        if name and not name.startswith("_"):
            head, text = heading(module, member), documentation(member, following)
            if not any(is_internal(module, word) for word in re.findall(r"\b[A-Z]\w+", head)):
                items[name] = f"- `{head}`" + (f": {text}" if text else "")
        elif name == "__init__":
            items |= documented_attributes(member)
    for name, _, base in bases(definition):
        if base and name not in public():
            items |= {key: item for key, item in members(base).items() if key not in items}
    return items


def documented_attributes(constructor: ast.FunctionDef) -> dict[str, str]:
    items = {}
    for pair in pairwise(constructor.body):
        match pair:
            case (
                ast.Assign(targets=[ast.Attribute(attr=name)])
                | ast.AnnAssign(target=ast.Attribute(attr=name)),
                ast.Expr(value=ast.Constant()),
            ) if not name.startswith("_"):
                items[name] = f"- `{name}`: {documentation(*pair)}"
    return items


def heading(module: str, member: ast.stmt) -> str:
    if isinstance(member, ast.AnnAssign):
        return f"{name_of(member)}: {quoted(module, member.annotation)}"
    if isinstance(member, ast.Assign):
        return quoted(module, member)
    if any(quoted(module, mark).endswith("property") for mark in member.decorator_list):
        return f"{member.name}: {quoted(module, member.returns)}"
    return f"{member.name}({', '.join(parameters(module, member))}){returns(module, member)}"


def documentation(node: ast.stmt, following: ast.stmt | None) -> str:
    """A method's docstring, or the string below a field, indented to go into a list item."""
    text = ""
    if isinstance(node, ast.FunctionDef):
        text = ast.get_docstring(node)
    elif isinstance(following, ast.Expr):
        text = " ".join(ast.literal_eval(following.value).split())
    return textwrap.indent(description(text), "  ").lstrip()


def is_internal(module: str, name: str) -> bool:
    """Whether it is a class of the package that users neither get nor pass. A `Message` is text."""
    found = find(module, name)
    return (
        bool(found) and isinstance(found.node, ast.ClassDef) and name not in {*public(), "Message"}
    )


def aliases(blocks: list[str]) -> str:
    """What the names in the signatures stand for, and the names in those in turn."""
    used = set(
        re.findall(r"\b[A-Z][a-z]\w+", " ".join(re.findall(r"`+[^`]+`+", "\n".join(blocks))))
    )
    wanted = [(module, name) for module, _ in public().values() for name in used]
    items = set()
    while wanted:
        found = find(*wanted.pop())
        if found and isinstance(found.node, ast.Assign):
            module, node = found
            meaning = quoted(module, node.value)
            text = documentation(node, dict(pairwise(statements(module))).get(node))
            item = f"- `{name_of(node)} = {meaning}`" + (f": {text}" if text else "")
            if item not in items:
                items.add(item)
                wanted += [(module, name) for name in re.findall(r"\w+", meaning)]
    return "\n".join(sorted(items))


@cache
def public() -> dict[str, Definition]:
    exported = [("tca_asp", alias.name) for node in statements("tca_asp") for alias in node.names]
    estimators = [
        ("tca_asp.sklearn", node.name)
        for node in statements("tca_asp.sklearn")
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    ]
    return {name: find(module, name) for module, name in exported + estimators}


@cache
def find(module: str, name: str) -> Definition | None:
    """Where the package defines what a module knows by this name. The last overload counts."""
    for node in reversed(statements(module)):
        if name_of(node) == name:
            return Definition(module, node)
        if isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
            origin = f"tca_asp.{node.module}" if node.level else node.module
            return find(origin, name) if origin.startswith("tca_asp.") else None
    return None


def name_of(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return None


def quoted(module: str, node: ast.AST) -> str:
    """The node as the source writes it, on one line; `ast.unparse` varies with the Python."""
    lines = source(module)[node.lineno - 1 : node.end_lineno]
    lines[-1] = lines[-1][: node.end_col_offset]
    lines[0] = lines[0][node.col_offset :]
    return " ".join(line.decode().strip() for line in lines)


@cache
def statements(module: str) -> list[ast.stmt]:
    body = ast.parse(b"\n".join(source(module))).body
    return [node for node in body if module != "tca_asp" or isinstance(node, ast.ImportFrom)]


@cache
def source(module: str) -> list[bytes]:
    path = ROOT.joinpath(*module.split("."))
    file = path / "__init__.pyi" if module == "tca_asp" else path.with_suffix(".py")
    return (file if file.exists() else path / "__init__.py").read_bytes().splitlines()


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
