"""The one place where compiler flags and the compile cache are set.

Kernels allocate nothing, so they are built without reference counts, which would otherwise cost more
than the search. Words are int64 throughout, because numba makes a float of uint64 mixed with int64.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from everyfit_kernels.cache import KernelCache
from everyfit_kernels.compiler import Compiler

Words: TypeAlias = NDArray[np.int64]
Ints: TypeAlias = NDArray[np.int32]
Bytes: TypeAlias = NDArray[np.uint8]
Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Function = TypeVar("Function", bound=Callable[..., Any])

_FLAGS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": Compiler}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and runs without the GIL."""
    dispatcher = numba.njit(nogil=True, **_FLAGS)(function)
    dispatcher._cache = KernelCache(function)
    return cast(Function, dispatcher)


def step(function: Function) -> Function:
    """Compile a function that only kernels call, and that is inlined into them."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_FLAGS)(function))


def view(function: Function) -> Function:
    """A step that returns a part of an array. With no reference counts, numba takes that only in its caller's text."""
    return cast(Function, numba.njit(inline="always", **_FLAGS)(function))
