"""Compiled kernels on disk. A cache that is damaged, stale or unwritable costs only a compilation."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))
"""numba watches only a kernel's own file, but its helpers are compiled into it too."""


class _Checked:
    """Stores entries compressed, for the checksum: damaged machine code would be run as it is."""

    def __init__(self, files: Any) -> None:
        self._files, self.flush = files, files.flush

    def save(self, key: object, entry: object) -> None:
        self._files.save((key, _SOURCES), zlib.compress(dumps(entry), 1))

    def load(self, key: object) -> object:
        stored = self._files.load((key, _SOURCES))
        return None if stored is None else pickle.loads(zlib.decompress(stored))


class KernelCache(FunctionCache):  # type: ignore[misc]
    """numba takes the user's cache folder where the package's own is read-only."""

    def __init__(self, kernel: Callable[..., Any]) -> None:
        super().__init__(kernel)
        self._cache_file: Any = _Checked(self._cache_file)

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(Exception):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)
