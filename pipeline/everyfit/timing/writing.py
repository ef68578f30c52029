"""Sections as Markdown and as HTML."""

import re
from collections.abc import Callable, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from everyfit.timing.sections import Section


def _spans(text: str, plain: Callable[[str], str], code: Callable[[str], str]) -> list[str]:
    return [(code if at % 2 else plain)(part) for at, part in enumerate(text.split("`"))]


def _inline_html(text: str) -> Markup:
    return Markup().join(_spans(text, str, Markup("<code>{}</code>").format))


def _inline_markdown(text: str) -> str:
    # Two tildes in one cell would strike out the text between them.
    special = r"[\\|*\[]|<(?=[A-Za-z/!])|~(?=.*~)"
    return "".join(_spans(text, lambda part: re.sub(special, r"\\\g<0>", part), "`{}`".format))


def _render(template: str, sections: Sequence[Section], inline: Callable[[str], str]) -> str:
    environment = Environment(
        loader=PackageLoader("everyfit.timing"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["inline"] = inline
    return environment.get_template(template).render(sections=sections).strip() + "\n"


def markdown(sections: Sequence[Section]) -> str:
    return _render("report.md", sections, _inline_markdown)


def html(sections: Sequence[Section]) -> str:
    return _render("report.html", sections, _inline_html)
