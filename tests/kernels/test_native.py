"""Compiling, caching and calling machine code, tried on tiny kernels."""

import errno
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import llvmlite
import numpy as np
import pytest

from everyfit_kernels import compiler, native, target, workers
from everyfit_kernels.jit import compile_ahead
from tiny_kernels import NARROW, WIDE, Grid, corner, last


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(native, "loaded", {})
    monkeypatch.setattr(native, "_requested", {})
    monkeypatch.setattr(native, "_expected", [])  # or the kernels that earlier tests named would be compiled here
    forget()
    yield tmp_path
    monkeypatch.undo()
    for remembered in native._environment, target.processor:
        remembered.cache_clear()


def forget():
    """Become like a new process."""
    native.loaded.clear()
    native._requested.clear()
    for remembered in native.announce, native._environment, target.processor:
        remembered.cache_clear()


def fresh(words):
    """Return the answer in a new process, and whether it took compiling."""
    forget()
    return last(words), bool(native.announce.cache_info().misses)


def files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def start(code, **environment):
    code = f"import os\nfrom everyfit_kernels import native\nfrom tiny_kernels import *\n{code}"
    options = {"cwd": Path(__file__).parents[1], "env": os.environ | environment, "text": True}
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def test_each_layout_is_compiled_once():
    arguments = [NARROW, WIDE, np.arange(4), np.arange(8)[::2], np.arange(-5, -1, dtype=np.int16)]
    for compiles in True, False:
        assert [fresh(each) for each in arguments] == [(each[-1], compiles) for each in arguments]


def test_compiling_ahead_makes_what_the_call_needs(folder):
    compile_ahead(corner, words=2)
    assert corner(None, Grid(np.int32(2), np.array([[1, 2], [3, 4]], np.uint8)), (0, -(2**63))) == (4, -(2**63))
    assert len(files(folder)) == 1


def test_an_integer_that_is_no_word_is_refused():
    with pytest.raises(OverflowError):
        last((2**63,))


def test_a_child_compiles_and_this_process_does_not(monkeypatch):
    monkeypatch.setattr(compiler, "object_code", None)
    assert fresh(WIDE) == (30, True)


def test_this_process_compiles_if_no_child_starts(monkeypatch):
    monkeypatch.setattr(workers, "_pool", workers._Pool())
    monkeypatch.setattr(sys, "executable", "no such program")
    assert [fresh(WIDE), fresh(WIDE)] == [(30, True), (30, False)]


def other_sources(monkeypatch, folder):
    (folder / "new.py").write_text("pass")
    monkeypatch.setattr(native, "__file__", str(folder / "native.py"))


def other_numba(monkeypatch, folder):
    (folder / "_version.py").write_text("version = 'new'")
    monkeypatch.setattr(native.find_spec("numba"), "origin", str(folder / "__init__.py"))


@pytest.mark.parametrize(
    "change",
    [
        other_sources,
        other_numba,
        lambda monkeypatch, _: monkeypatch.setattr(llvmlite, "__version__", "new"),
        lambda monkeypatch, _: monkeypatch.setenv("NUMBA_CPU_NAME", "generic"),
        lambda monkeypatch, _: monkeypatch.setenv("NUMBA_BOUNDSCHECK", "0"),
    ],
)
def test_code_from_other_sources_or_for_another_processor_is_not_used(monkeypatch, folder, change):
    fresh(WIDE)
    change(monkeypatch, folder)
    assert fresh(WIDE) == (30, True)


def test_a_damaged_file_is_replaced(folder):
    fresh(NARROW)
    [other] = files(folder)
    fresh(WIDE)
    [path] = set(files(folder)) - {other}
    good = path.read_bytes()
    places = random.Random(1).sample(range(len(good)), 4)
    flipped = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in places]
    for damaged in b"", good[: len(good) // 2], bytes(len(good)), other.read_bytes(), *flipped:
        path.write_bytes(damaged)
        assert [fresh(WIDE), fresh(WIDE)] == [(30, True), (30, False)]


def test_a_file_that_can_be_neither_read_nor_written(folder):
    fresh(WIDE)
    [path] = files(folder)
    path.unlink()
    path.mkdir()
    assert fresh(WIDE) == (30, True)


def test_no_folder_is_writable(folder, monkeypatch, caplog):
    def refuse(*args, **kwargs):
        raise OSError(errno.EROFS, "Read-only file system")

    fresh(NARROW)
    before = files(folder)
    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)  # modes do not stop root
    assert [fresh(NARROW), fresh(WIDE)] == [(2, False), (30, True)]
    assert files(folder) == before
    assert "set NUMBA_CACHE_DIR to a writable folder" in caplog.text


def test_the_next_folder_is_used_if_one_is_not_writable(folder, monkeypatch):
    (folder / "a file").touch()
    monkeypatch.setattr(native, "folders", lambda: [folder / "a file" / "cache", folder / "second"])
    assert [fresh(WIDE), fresh(WIDE)] == [(30, True), (30, False)]


def test_threads_share_one_compilation(monkeypatch):
    compiled = []
    compile_kernel = workers.compile_kernel
    monkeypatch.setattr(workers, "compile_kernel", lambda *args: compiled.append(1) or compile_kernel(*args))
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(last, [NARROW, WIDE] * 8)) == [2, 30] * 8
    assert len(compiled) == 2


def test_two_processes_compile_at_once():
    racers = [start(f"print(last({words}), last(WIDE))") for words in (NARROW, WIDE)]
    assert [racer.communicate()[0] for racer in racers] == ["2 30\n", "30 30\n"]
    assert [fresh(NARROW), fresh(WIDE)] == [(2, False), (30, False)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_during_compiling():
    code = """
from everyfit_kernels.arguments import pack
last(NARROW)
native.request(last, pack((WIDE,))[1])
if os.fork():
    os.wait()
print(last(NARROW), last(WIDE))
"""
    assert start(code).communicate(timeout=120)[0] == "2 30\n" * 2


def test_bounds_checks_raise():
    _, errors = start("last(np.arange(0))", NUMBA_BOUNDSCHECK="1").communicate()
    assert "IndexError: The kernel last went out of bounds" in errors
