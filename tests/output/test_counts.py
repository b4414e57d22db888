import json
from pathlib import Path

import numpy as np
import pytest

from tca_asp import Context, write_context
from tca_asp.cli.app import tca as root

COUNTING = [
    name for name, each in root.commands.items() if any(p.name == "count" for p in each.params)
]


@pytest.mark.parametrize("command", COUNTING)
def test_a_count_in_json_is_a_document(command, tca_command):
    line = command, "example:weather", "--count"
    bare, document = tca_command(*line), tca_command(*line, "--format", "json").json()
    assert document.pop("notes")[0] in bare.err
    assert document == {
        "format": "tca-count",
        "version": 1,
        "count": int(bare.out),
        "complete": True,
        "stopped": None,
    }


@pytest.mark.parametrize("command", ["concepts", "generators"])
def test_a_partial_count_says_why(command, tca_command):
    line = command, "example:weather", "--count"
    assert tca_command(*line, "--limit", 3, "-o", "n.json").status == 0
    document = json.loads(Path("n.json").read_text())
    assert (document["count"], document["complete"], document["stopped"]) == (3, False, "limit")
    write_context(Context(~np.eye(40, dtype=bool)), "endless.cxt")
    late = tca_command(command, "endless.cxt", "--count", "--timeout", 0, "--format", "json")
    assert (late.status, late.json()["stopped"]) == (3, "timeout")
