"""The versions and the processor that a measurement was made with."""

import os
import platform
import re
import sys
from pathlib import Path

import everyfit

LIBRARIES = ("numba", "numpy", "pyarrow", "joblib")


def versions() -> dict[str, str]:
    """Of Python, everyfit, and the libraries that are in use."""
    loaded = {name: getattr(sys.modules.get(name), "__version__", None) for name in LIBRARIES}
    own = {"everyfit": everyfit.__version__, "python": platform.python_version()}
    return own | {name: version for name, version in loaded.items() if version}


def processor() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.processor()} ({platform.machine()}, {os.cpu_count()} cores)"
