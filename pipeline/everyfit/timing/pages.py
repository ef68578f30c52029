"""Renders a report as Markdown, as an SVG chart, and as HTML."""

import math
import re
from collections.abc import Sequence
from itertools import compress
from statistics import geometric_mean
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markdown_it import MarkdownIt

from everyfit.timing import figures, folder
from everyfit.timing.comparing import Comparison
from everyfit.timing.findings import ENGINES, Findings, verdict
from everyfit.timing.records import UNTIED, Report


def _table(rows: Sequence[Sequence[object]], *heads: str) -> str:
    """Make a Markdown table without its empty columns. A head that ends in a colon gets a right-aligned column."""
    rule = ["--:" if head.endswith(":") else "---" for head in heads]
    lines = [[head.rstrip(":") for head in heads], rule, *([figures.as_text(cell) for cell in row] for row in rows)]
    filled = list(map(any, zip(*lines[2:], strict=True)))
    return "".join(f"| {' | '.join(compress(line, filled))} |\n" for line in lines)


TEMPLATES = Environment(
    loader=PackageLoader("everyfit.timing"),
    autoescape=select_autoescape(["html", "svg"]),
    undefined=StrictUndefined,
    extensions=["jinja2.ext.do"],
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals |= {"figures": figures, "verdict": verdict, "log": math.log10, "UNTIED": UNTIED, "ENGINES": ENGINES}
TEMPLATES.filters |= {"text": figures.as_text, "table": _table, "geometric_mean": geometric_mean}


def _render(name: str, report: Report, **values: Any) -> str:
    text = TEMPLATES.get_template(name).render(report=report, found=Findings(report), **values)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def chart(report: Report) -> str:
    return _render("ladder.svg", report)


def markdown(report: Report, comparison: Comparison | None = None, where: str = "folder") -> str:
    """Render the report for the "folder", the "manual" or the "terminal", which gets no tables of workloads."""
    return _render("report.md", report, comparison=comparison, where=where)


def page_files(report: Report, comparison: Comparison | None) -> dict[str, bytes]:
    """Return the chart, the Markdown page and the HTML page, by their file names."""
    page = markdown(report, comparison)
    picture = chart(report)
    reader = MarkdownIt("js-default")
    tokens = reader.parse(page)
    heads = list[str]()
    cells = 0
    for at, token in enumerate(tokens):  # on a narrow screen, each cell shows its column's head
        if token.type == "table_open":
            heads = []
            cells = 0
        elif token.type == "th_open":
            heads.append(tokens[at + 1].content)
        elif token.type == "td_open":
            token.attrSet("data-head", heads[cells % len(heads)])
            cells += 1
    body = re.sub(r"(?<=\d) (?=(m?s|min|h|days|MB)\b)", "&nbsp;", reader.renderer.render(tokens, reader.options, {}))
    html = _render("report.html", report, body=re.sub("<img .*?>", lambda _: picture, body))
    return {folder.CHART: picture.encode(), folder.MARKDOWN: page.encode(), folder.HTML: html.encode()}
