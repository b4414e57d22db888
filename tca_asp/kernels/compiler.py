"""Has numba compile each kernel, once."""

import threading
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, event, types
from numba.extending import intrinsic, overload, register_jitable

from tca_asp.base.deadline import Deadline, log
from tca_asp.kernels import premise_trie, words

_dispatchers: dict[Callable[..., Any], Any] = {}
_lock = threading.Lock()


def compiled(kernel: Callable[..., Any], arguments: tuple[Any, ...], deadline: Deadline) -> Any:
    """The kernel compiled for arguments of these types. It releases the interpreter's lock."""
    with _lock:
        while words.new_helpers:
            register_jitable(error_model="numpy")(words.new_helpers.pop())
        if kernel not in _dispatchers:
            dispatcher = _dispatchers[kernel] = numba.njit(kernel, nogil=True, error_model="numpy")
            try:
                from tca_asp.kernels.cache import KernelCache

                dispatcher._cache = KernelCache(kernel)
            except (ImportError, AttributeError):  # The cache rests on private parts of numba.
                log.warning("compiled code cannot be kept with numba %s", numba.__version__)
            except RuntimeError:
                log.warning("no folder can hold compiled code; set NUMBA_CACHE_DIR to keep it")
    dispatcher = _dispatchers[kernel]
    signature = tuple(map(dispatcher.typeof_pyval, arguments))
    if signature not in dispatcher.overloads:
        deadline.run(lambda: dispatcher.compile(signature), "preparing compiled code")
    return dispatcher


class _Announcer(event.Listener):  # type: ignore[misc]
    """Hears of real compilations only, not of loading from the cache."""

    def on_start(self, happening: Any) -> None:
        if (kernel := happening.data["dispatcher"].py_func) in _dispatchers:
            name = kernel.__module__.rpartition(".")[2].replace("_", " ")
            log.warning("compiling the loop for %s; this takes a few seconds, once", name)

    def on_end(self, happening: Any) -> None:
        """A listener must have this."""


def _instruction(emit: Callable[[Any, Any], Any]) -> Any:
    """An overload of a one-word helper as what `emit` builds."""

    def typed(_context: Any, word: Any) -> Any:
        return types.int64(word), lambda _, builder, _signature, given: emit(builder, given[0])

    native = intrinsic(typed)
    return lambda word: lambda word: native(word)


def _stack_words(_context: Any, width: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_value_type(types.int64), size=len(width))

    return types.CPointer(types.int64)(width), emit


_on_stack = intrinsic(_stack_words)


def _scratch(width):  # type: ignore[no-untyped-def]
    if isinstance(width, types.BaseTuple):
        return lambda width: numba.carray(_on_stack(width), len(width))
    return lambda width: np.empty(len(width), np.int64)


for _step in (premise_trie.insert, premise_trie.first_difference, premise_trie.keys_before):
    register_jitable(_step)
event.register("numba:compile", _Announcer())
overload(words.scratch, inline="always")(_scratch)
overload(words.lowest_bit, strict=False)(
    _instruction(lambda builder, word: builder.cttz(word, cgutils.true_bit))
)
overload(words.count_bits, strict=False)(_instruction(lambda builder, word: builder.ctpop(word)))
overload(words.unsigned, strict=False)(lambda index: lambda index: np.uint64(index))
