import os
import shutil
import subprocess
import sys

from support import ROOT

CODE = """import numpy as np
from tca_asp.base.deadline import Deadline
from tca_asp.kernels.compiler import compiled
from tca_asp.kernels.words import count_bits
def kernel(word):
    return count_bits(word)
print(compiled(kernel, (7,), Deadline())(7))
"""


def test_a_damaged_stale_or_unwritable_cache_costs_only_a_compilation(tmp_path):
    shutil.copytree(ROOT / "tca_asp", tmp_path / "tca_asp", ignore=shutil.ignore_patterns("*.nb?"))
    (tmp_path / "job.py").write_text(CODE)
    cache = tmp_path / "cache"

    def compiles():
        settings = {"cwd": tmp_path, "env": os.environ | {"NUMBA_CACHE_DIR": str(cache)}}
        done = subprocess.run([sys.executable, "job.py"], capture_output=True, **settings)
        assert done.stdout.strip() == b"3", done.stderr
        return b"compiling" in done.stderr

    assert compiles() and not compiles()
    (index,), (code,) = cache.rglob("*.nbi"), cache.rglob("*.nbc")
    index.write_bytes(index.read_bytes()[:20])
    assert compiles()
    whole = code.read_bytes()
    code.write_bytes(whole[:500] + bytes(50) + whole[550:])
    assert compiles() and not compiles()
    with (tmp_path / "tca_asp/kernels/words.py").open("a") as helpers:
        helpers.write("# Edited.\n")
    assert compiles()
    index.unlink()
    index.mkdir()
    assert compiles()
