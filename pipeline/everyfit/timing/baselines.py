"""The C programs that the headline ratios are taken against."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from everyfit.timing.measuring import Trial, UnavailableError

SOURCES = Path(__file__).with_name("c")
FLAGS = (["-O3", "-march=native"], ["-O3"])  # some compilers for ARM refuse the first


class Baselines:
    """Builds each program when it is first run, with $CC or the usual compiler."""

    def __init__(self, scratch: Path) -> None:
        named = shlex.split(os.environ.get("CC", ""))
        choices = [named] if named else [["cc"], ["gcc"], ["clang"]]
        self._compiler = next((words for words in choices if shutil.which(words[0])), None)
        self._scratch = scratch
        self.versions: dict[str, str] = {}

    def _build(self, name: str) -> Path:
        program = self._scratch / f"{name}.exe"
        if program.exists():
            return program
        if self._compiler is None:
            raise UnavailableError("no C compiler was found")
        for flags in FLAGS:
            command = [*self._compiler, *flags, str(SOURCES / f"{name}.c"), "-o", str(program)]
            if not subprocess.run(command, capture_output=True).returncode:
                banner = subprocess.run([*self._compiler, "--version"], capture_output=True, text=True).stdout
                version = re.findall(r"\d+\.\d+\.\d+", banner)[:1]
                self.versions["C compiler"] = " ".join([Path(self._compiler[0]).name, *version, *flags])
                return program
        raise UnavailableError("the C compiler could not build it")

    def run(self, name: str, args: Sequence[object], given: str = "") -> Trial:
        """Each program prints its solutions, and last the CPU seconds of its search."""
        done = subprocess.run([str(self._build(name)), *map(str, args)], input=given, capture_output=True, text=True)
        if done.returncode or not (found := re.search(r"(\d+) solutions\s+([\d.]+)\s*$", done.stdout)):
            raise UnavailableError(f"exited with status {done.returncode} and no result")
        return Trial(float(found[2]), int(found[1]))
