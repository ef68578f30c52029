"""The one place where compiler flags and the compile cache are set.

Kernels allocate nothing, so they are built without reference counts, which would otherwise cost more
than the search. Words are int64 throughout, because numba makes a float of uint64 mixed with int64.
"""

import logging
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

from everyfit_kernels.compiler import Compiler

Words: TypeAlias = NDArray[np.int64]
Ints: TypeAlias = NDArray[np.int32]
Bytes: TypeAlias = NDArray[np.uint8]
Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Function = TypeVar("Function", bound=Callable[..., Any])

_FLAGS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": Compiler}
_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


@cache
def _announce() -> None:
    logging.getLogger("everyfit").warning("Compiling kernels. This takes some seconds, once; they are then cached.")


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first import its whole compiler, which finished code without allocation never needs.
        with self._guard_against_spurious_io_errors():
            if (compiled := self._load_overload(sig, target_context)) is not None:
                return compiled
        _announce()
        return None


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and runs without the GIL."""
    # The cache is filed by name, and would miss a change in a step from another file or in bounds checks.
    function.__qualname__ += f"_{_SOURCES:x}_{numba.config.BOUNDSCHECK or 0}"
    dispatcher = numba.njit(nogil=True, **_FLAGS)(function)
    dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def step(function: Function) -> Function:
    """Compile a function that only kernels call, and that is inlined into them."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_FLAGS)(function))
