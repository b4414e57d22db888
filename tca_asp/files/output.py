"""Output files that appear whole or not at all."""

import codecs
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, TextIO

from tca_asp.base.errors import TcaError
from tca_asp.files.source import PathName, files_read


@contextmanager
def binary_file(path: PathName) -> Iterator[BinaryIO]:
    """Write to a temporary file that takes the place of `path` only if all goes well."""
    target = Path(path)
    try:
        refuse_overwrite(path, *files_read.get() or ())
        if target.exists() and not target.is_file():  # A device or a pipe cannot be replaced.
            with target.open("wb") as file:
                yield file
            return
        target = target.resolve()
        temporary = target.with_name(f".tca-{os.urandom(8).hex()}.part")
        try:
            with temporary.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, temporary)
                yield file
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TcaError(f"{path}: cannot be written: {error.strerror}") from None


@contextmanager
def text_file(path: PathName) -> Iterator[TextIO]:
    with binary_file(path) as file, io.TextIOWrapper(file, "utf-8", newline="") as text:
        yield text


@contextmanager
def spreadsheet_text_file(path: PathName) -> Iterator[TextIO]:
    """A text file for Excel, which takes UTF-8 for the local code page unless a byte-order mark
    leads it. Plain ASCII gets none, since other programs trip over it."""
    with binary_file(path) as file, tempfile.TemporaryFile() as draft:
        text = io.TextIOWrapper(draft, "utf-8", newline="")
        yield text
        text.seek(0)
        if not all(piece.isascii() for piece in iter(lambda: draft.read(1 << 20), b"")):
            file.write(codecs.BOM_UTF8)
        draft.seek(0)
        shutil.copyfileobj(draft, file)


def text_output(path: PathName, *, for_spreadsheet: bool = False) -> AbstractContextManager[TextIO]:
    """A text file, or standard output for `-`."""
    if path == "-":
        return nullcontext(sys.stdout)
    return spreadsheet_text_file(path) if for_spreadsheet else text_file(path)


def refuse_overwrite(output: PathName, *inputs: PathName) -> None:
    target = Path(output)
    paths = [Path("/dev/stdin" if path == "-" else path) for path in inputs]
    if target.is_file() and any(path.exists() and target.samefile(path) for path in paths):
        raise TcaError(f"{output}: the output would replace an input; choose another name")
