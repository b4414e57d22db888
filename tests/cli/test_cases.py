"""Small files as people save and type them, with the right answers in `cases/*.toml`."""

import shlex
import shutil
import tomllib

import pytest
from support import ROOT

import tca_asp as tca

FOLDER = ROOT / "tests" / "cases"
CASES = [
    case
    for file in sorted(FOLDER.glob("*.toml"))
    for case in tomllib.loads(file.read_text("utf-8"))["case"]
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["run"])
def test_case(case, tca_command, tmp_path):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    for line in case.get("first", ()):
        assert tca_command(*shlex.split(line)).status == 0
    words = shlex.split(case["run"])
    result = tca_command(*words)
    refusal = case.get("refuses", case.get("or_refuses") if result.status == 2 else None)
    if refusal is not None:
        assert (result.status, result.err.count("\n")) == (2, 1) and refusal in result.err
        return
    assert result.status in case.get("statuses", [case.get("status", 0)]), result.err
    assert result.out.strip() == case.get("prints", result.out.strip())
    assert all(text in result.out for text in case.get("prints_all_of", ()))
    assert not any(text in result.out for text in case.get("prints_none_of", ()))
    if "lines" in case:
        assert len(result.out.splitlines()) == case["lines"]
    if case.keys() & {"reducts", "decisions", "rules", "most_rules", "telling"}:
        document = tca_command(*words, "--format", "json").json()
    if "reducts" in case:
        assert (
            sorted(", ".join(each["attributes"]) for each in document["reducts"]) == case["reducts"]
        )
    if "decisions" in case:
        assert [each["decision"] for each in document["predictions"]] == case["decisions"]
    if "rules" in case:
        assert len(document["rules"]) == case["rules"]
    if "most_rules" in case:
        assert len(document["rules"]) <= case["most_rules"]
    if "telling" in case:
        assert sorted(name for name, bits in document["alone"].items() if bits) == case["telling"]
    if case.keys() & {"objects", "classes", "conditions", "decision"}:
        table = tca.read_table(words[1], decision=words[3] if "--decision" in words else None)
        assert len(table) == case.get("objects", len(table))
        assert len(table.classes) == case.get("classes", len(table.classes))
        for key, role in (("conditions", "condition"), ("decision", "decision")):
            found = [column.name for column in tca.inspect(table) if column.role == role]
            assert found == case.get(key, found)
