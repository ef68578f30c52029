"""Print each lower bound in pyproject.toml as a pin, for pip's --constraint."""

import re
import tomllib
from itertools import chain
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in chain(project["dependencies"], *project["optional-dependencies"].values()):
    if bound := re.match(r"([\w.-]+)(?:\[.*\])?.*>=\s*([\w.]+)", requirement):
        print(f"{bound[1]}=={bound[2]}")
