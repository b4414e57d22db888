"""The bytes of an input, and what the user said about how to read them."""

import codecs
import importlib
import io
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from tca_asp.base import limits
from tca_asp.base.errors import TcaError, TooLarge, quoted
from tca_asp.base.message import Message
from tca_asp.names.names import NameList

PathName = str | PathLike[str]

_CHARSETS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
_LEAST_CONFIDENCE, _LEAST_FOR_WESTERN = 0.07, 0.02
"""Just above what chardet gave its wrong answers on a matrix of small tables. Western European text
has so few letters outside ASCII that it seldom reaches the first."""
_COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
_HEAD_LINES = 100

files_read: ContextVar[list["PathName"] | None] = ContextVar("files_read", default=None)
"""If a command has put a list here, it gets every file that is read, and no output replaces one."""


@dataclass(frozen=True)
class Source:
    data: bytes
    path: Path | None = None
    charset: str | None = None
    header: bool | None = None
    """Whether the first row names the columns; None if the user did not say."""
    delimiter: str | None = None
    skip: int | None = None
    sheet: str | None = None
    id: str | None = None
    """The column that the user said names the objects."""
    only: NameList | None = None
    """The columns that the user chose."""
    to_classify: bool = False
    """The rows are new ones for a rule set: each gets an answer, even one that is empty."""

    @property
    def suffix(self) -> str:
        """The suffix in lower case, under that of any compression."""
        path = self.path or Path()
        return (Path(path.stem) if path.suffix.lower() in _COMPRESSORS else path).suffix.lower()

    @cached_property
    def encoding(self) -> str:
        return self.charset or _detected_charset(self.data)

    def lines(self) -> Iterator[str]:
        """The lines with their ends, however those are written."""
        try:
            text = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline="")
        except LookupError:
            raise TcaError(
                Message("{charset:{}} is not a known one", quoted(self.encoding))
            ) from None
        return chain([text.readline().removeprefix("\ufeff")], text)

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """The lines below those to skip, without outer spaces or a Markdown fence."""
        lines = islice(enumerate(self.lines(), 1), self.skip or 0, None)
        return ((number, line.strip()) for number, line in lines if not line.startswith("```"))

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, by which a format is recognised."""
        return list(islice((line for _, line in self.numbered_lines() if line), _HEAD_LINES))

    def text(self) -> str:
        return "".join(self.lines())

    def beside(self, pattern: str) -> "Source | None":
        """The file in the same folder with a name such as `{stem}.names`, if there is one."""
        if self.path is None:
            return None
        packed = self.path.suffix.lower() in _COMPRESSORS
        stem = Path(self.path.stem).stem if packed else self.path.stem
        path = self.path.with_name(pattern.format(stem=stem, name=self.path.name))
        if not path.is_file():
            return None
        return Source(read_bytes(path), path, self.charset)

    def origin(self, format_name: str, *details: str) -> str:
        """The start of the note on how the file was understood."""
        return f"{format_name} ({', '.join([self.encoding.lower(), *details])})"


def _detected_charset(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_CHARSETS, no_match_encoding=None
    )
    if (name := found["encoding"]) is None:
        raise TcaError(
            Message("this is not text; name its format with {input_format}, or its {charset}")
        )
    is_western = codecs.lookup(name).name == "cp1252"
    if found["confidence"] < (_LEAST_FOR_WESTERN if is_western else _LEAST_CONFIDENCE):
        raise TcaError(
            Message(
                "its text encoding is in doubt; give {charset:gbk} for Chinese, {charset:cp1252} for "
                "Western European or the name of another, or save the file as UTF-8"
            )
        )
    return name


def read_bytes(path: PathName, most: int = limits.FILE_BYTES) -> bytes:
    """A file's bytes, unpacked if it is compressed, or those of standard input for `-`."""
    too_large = TooLarge(f"the file is past the limit of {most >> 20:,} MB")
    pieces, size = [], 0
    if (recorded := files_read.get()) is not None:
        recorded.append(path)
    try:
        saved = 0 if path == "-" else Path(path).stat().st_size
        if saved > most:
            raise too_large
        with _opened(path) as file:
            while piece := file.read(max(saved, 1 << 20)):  # One piece needs no copying.
                pieces.append(piece)
                if (size := size + len(piece)) > most:
                    raise too_large
    except TcaError:
        raise
    except Exception as error:  # Each way of unpacking has an error of its own.
        raise TcaError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    return b"".join(pieces)


def _opened(path: PathName) -> BinaryIO:
    if path == "-":
        return sys.stdin.buffer
    if compressor := _COMPRESSORS.get(Path(path).suffix.lower()):
        unpacked: Any = importlib.import_module(compressor).open(path)
        return unpacked  # type: ignore[no-any-return]
    return Path(path).open("rb")
