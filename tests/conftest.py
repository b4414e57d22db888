import json
from types import SimpleNamespace

import pytest
from browsing import browser, visit  # noqa: F401

from tca_asp.cli.app import run


@pytest.fixture
def tca_command(capsys, tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert "DLL load failed" not in err, err
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    return call


@pytest.fixture
def file_of(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
