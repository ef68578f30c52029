"""The compile cache, tried on a tiny kernel. A fresh dispatcher stands for a new process."""

import errno
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numba
import numpy as np
import pytest

from everyfit_kernels import cache
from everyfit_kernels.jit import kernel

NARROW, WIDE = (1, 2), (1, 2, 30)
# Both processes hold compiled code before either saves it.
RACE = """
import sys
from everyfit_kernels.cache import KernelCache
from kernels.test_cache import kernel, last

save = KernelCache.save_overload
KernelCache.save_overload = lambda *args: (print(flush=True), input(), save(*args))
print(kernel(last)(eval(sys.argv[1])))
"""


def last(words):
    return words[len(words) - 1]


def fresh(words):
    """The answer, and whether it took compiling."""
    dispatcher = kernel(last)
    return dispatcher(words), bool(dispatcher.stats.cache_misses)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    numba.config.reload_config()
    cache._announce.cache_clear()
    yield tmp_path
    monkeypatch.undo()
    numba.config.reload_config()


def files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def test_each_signature_is_compiled_once():
    frozen = np.arange(5)
    frozen.flags.writeable = False
    arguments = [NARROW, WIDE, np.arange(4), np.arange(8)[::2], frozen]
    for compiles in True, False:
        assert [fresh(each) for each in arguments] == [(each[-1], compiles) for each in arguments]


@pytest.mark.parametrize(
    ("owner", "name"), [(cache, "_SOURCES"), (numba, "__version__"), (numba.config, "BOUNDSCHECK")]
)
def test_code_from_other_sources_or_settings_is_not_used(monkeypatch, owner, name):
    fresh(WIDE)
    monkeypatch.setattr(owner, name, not getattr(owner, name))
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

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)  # how numba tries a folder; modes do not stop root
    assert fresh(WIDE) == (30, True)
    assert files(folder) == []
    assert "set NUMBA_CACHE_DIR to a writable folder" in caplog.text


def test_two_processes_compile_different_widths_at_once():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": Path(__file__).parents[1]}
    racers = [subprocess.Popen([sys.executable, "-c", RACE, str(words)], **pipes) for words in (NARROW, WIDE)]
    assert [racer.stdout.readline() for racer in racers] == ["\n", "\n"]
    for racer in racers:
        print(file=racer.stdin, flush=True)
    assert [racer.communicate()[0] for racer in racers] == ["2\n", "30\n"]
    assert [fresh(NARROW), fresh(WIDE)] == [(2, False), (30, False)]
