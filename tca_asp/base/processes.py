"""Child processes, for work that may crash or cannot be interrupted.

Each is a plain program, since `multiprocessing` would run the caller's script again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit

T = TypeVar("T")
_LONGEST_WAIT_SECONDS = 1_000_000
"""Operating systems count a wait in 32 bits of milliseconds."""
_ONE_CALL = "import pickle, sys; pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)"


def start_python(*arguments: str, stderr: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    """An interpreter that imports what this one does, with pipes for its input and output."""
    package_root = str(Path(__file__).parents[2])
    search_path = os.pathsep.join(os.path.abspath(each or package_root) for each in sys.path)  # noqa: PTH100
    return subprocess.Popen(
        [sys.executable, "-P", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        cwd=sys.prefix,  # Windows cannot delete a folder that a process stands in.
        env=os.environ | {"PYTHONPATH": search_path},
        # Ctrl-C is for this process to act on.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def call_within(deadline: Deadline, call: Callable[[], T], doing: str) -> T:
    """The result of a call that can be pickled, or `TimeLimit`.

    It is for libraries that hold the interpreter's lock, where `Deadline.run` would not do.
    """
    if deadline.remaining is None:
        return call()
    deadline.check()
    with start_python("-c", _ONE_CALL, stderr=subprocess.PIPE) as child:
        try:
            seconds = min(deadline.remaining, _LONGEST_WAIT_SECONDS)
            reply, complaint = child.communicate(pickle.dumps(call), seconds)
        except subprocess.TimeoutExpired:
            raise TimeLimit from None
        finally:
            child.kill()
    if child.returncode:
        reason = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise TcaError(f"{doing} failed: {reason or f'exit status {child.returncode}'}")
    return cast(T, pickle.loads(reply))
