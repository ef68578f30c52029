"""Compiled kernels on disk. Whatever is wrong with the cache, the only cost is compiling.

Each kernel and signature has one file, named by all that its code depends on, so processes share no
index and need no lock. The file starts with a checksum, as damaged machine code would load and run.
"""

import hashlib
import logging
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.serialize import dumps

# A kernel holds steps from other files, so a change in any of them outdates it.
_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("[!.]*.py"))))
_CHECKSUM_BYTES = 32


@cache
def _announce(kept: bool) -> None:
    advice = ", once; they are then cached." if kept else ". To cache them, set NUMBA_CACHE_DIR to a writable folder."
    logging.getLogger("everyfit").warning("Compiling kernels. This takes some seconds%s", advice)


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @cached_property
    def _format(self) -> Any:
        """Numba's choice of a folder and its way to pack code, or None if it can write to no folder."""
        try:
            return CompileResultCacheImpl(self._function)
        except RuntimeError:
            return None

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = [*map(str, signature)], codegen.magic_tuple(), _SOURCES, numba.__version__, bool(numba.config.BOUNDSCHECK)
        name = f"{self._format.filename_base}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"
        return Path(self._format.locator.get_cache_path(), name)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import its whole compiler, which finished code without allocation never needs.
        if self._format:
            path = self._path(signature, context.codegen())
            with suppress(OSError):
                stored = path.read_bytes()
                checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
                if checksum == _checksum(path, code):
                    return self._format.rebuild(context, pickle.loads(code))
        _announce(kept=bool(self._format))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._format and self._format.check_cachable(compiled):
            path, code = self._path(signature, compiled.codegen), dumps(self._format.reduce(compiled))
            with suppress(OSError):
                path.write_bytes(_checksum(path, code) + code)
