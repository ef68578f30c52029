"""Joins the sections, the styles and the scripts of a report into one file."""

from typing import Any

from bokeh.resources import Resources
from markupsafe import Markup

from everyfit.outputs.report import facts, piece_maps
from everyfit.outputs.report.sections import Sections
from everyfit.outputs.report.terms import terms
from everyfit.outputs.summary import best_score
from everyfit.outputs.templating import join_modules, read_static, template_environment
from everyfit.rendering.svg_text import clean
from everyfit.store.reading import RunReader

PACKAGE = "everyfit.outputs.report"


def _writable(value: Any) -> Any:
    """Clean every plain string that a template prints, since users' words may hold any character."""
    return clean(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def render(run: RunReader) -> str:
    environment = template_environment(PACKAGE, finalize=_writable)
    environment.filters.update(number=facts.count, percent=facts.percent, seconds=facts.seconds)
    sections = Sections(run)
    return environment.get_template("page.html").render(
        **sections.shown,
        puzzle=run.puzzle,
        record=run.record,
        options=run.job.options,
        noun=sections.noun,
        details=facts.details(run),
        never=piece_maps.NEVER,
        shades=piece_maps.SHADES,
        data=sections.data,
        terms=terms(run.job, is_pool=run.record.command == "design") | best_score(run),
        names=dict(enumerate(run.record.board_names or [])),
        # Only the core of BokehJS: its widgets, tables and TeX would treble the page.
        library=[Markup(js) for js in Resources("inline", components=["bokeh"], log_level="warn").js_raw],
        style=Markup(read_static(PACKAGE, "report.css")),
        script=Markup(join_modules(PACKAGE, "report.js")),
    )
