import pytest


@pytest.fixture(autouse=True)
def examples_write_to_an_empty_folder(request, tmp_path, monkeypatch):
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(tmp_path)
