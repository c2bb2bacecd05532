"""A notebook's Markdown as HTML that needs no script and no network."""

import re
from functools import cache, lru_cache
from typing import Any

import mistune
import nh3
from latex2mathml.converter import convert
from markupsafe import Markup, escape

_MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mfrac", "msqrt", "mroot"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
_ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"start"},
    "math": {"display"},
    "mi": {"mathvariant"},
    "mo": {"stretchy", "fence", "lspace", "rspace"},
    "mover": {"accent"},
    "mspace": {"width"},
}
# The converter passes on any HTML inside a formula's \text{}.
_FORMULA_CLEANER = nh3.Cleaner(tags=_MATHML, attributes=_ATTRIBUTES)
_CLEANER = nh3.Cleaner(
    # The page has landmarks and top headings of its own.
    tags=(nh3.ALLOWED_TAGS | _MATHML) - {"h1", "h2", "nav", "header", "footer", "aside"},
    attributes=_ATTRIBUTES,
    url_schemes={"http", "https", "mailto", "data"},
    attribute_filter=lambda tag, name, value: (
        None if name == "href" and not re.match("https?:|mailto:", value) else value
    ),
)
# A browser spaces a bar as it does a plus sign, unless the bar begins or ends the formula.
_BAR = re.compile(r'<mo( stretchy="false")?>&#x0007C;</mo>')
_TIGHT_BAR = '<mo stretchy="false" lspace="0" rspace="0">|</mo>'
# One in a table or within a sentence, where it cannot start a numbered list.
_NUMBER = re.compile(r"(?<=[\w|=:,] )[-−]?\d(?:[\d.,]*\d)?")
# From Unicode's private use area, so that Markdown gives it no meaning.
_GAP = "\ue000"


class _Renderer(mistune.HTMLRenderer):
    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return super().heading(text, min(level + 2, 6))

    def image(self, text: str, url: str, title: str | None = None) -> str:
        alt = Markup(text).striptags()
        if url.startswith("data:image/"):
            return Markup('<img src="{}" alt="{}">').format(url, alt or "A picture")
        return Markup("<em>[Picture: {}]</em>").format(alt or url)


def _formula(latex: str, display: str) -> str:
    try:
        return _FORMULA_CLEANER.clean(_BAR.sub(_TIGHT_BAR, convert(latex, display=display)))
    except Exception:
        # The converter's errors share no base class, and bad LaTeX must not cost a page.
        return f"<code>{escape(latex)}</code>"


@cache
def _markdown(keep_html: bool) -> mistune.Markdown:
    renderer = _Renderer(escape=not keep_html)
    markdown = mistune.create_markdown(renderer=renderer, plugins=["table", "math"])
    renderer.register("inline_math", lambda _, latex: _formula(latex, "inline"))
    renderer.register("block_math", lambda _, latex: _formula(latex, "block"))
    return markdown


def students_text(markdown: str) -> Markup:
    """Any HTML in it is shown as typed."""
    return _render(markdown, keep_html=False)


def text_with_numbers(markdown: str) -> Markup:
    """As `students_text`, but a text that differs only in its numbers is rendered once."""
    # In a formula, a number is typeset.
    numbers = [] if "$" in markdown else _NUMBER.findall(markdown)
    parts = _shape(_NUMBER.sub(_GAP, markdown) if numbers else markdown)
    if len(parts) != len(numbers) + 1:
        return students_text(markdown)
    return Markup("".join(map(str.__add__, parts, [*numbers, ""])))


@lru_cache(maxsize=512)
def _shape(markdown: str) -> list[str]:
    return str(students_text(markdown)).split(_GAP)


@lru_cache(maxsize=512)
def instructors_text(markdown: str) -> Markup:
    """Its HTML keeps its formatting, and loses its scripts and styles."""
    return _render(markdown, keep_html=True)


def _render(markdown: str, keep_html: bool) -> Markup:
    return Markup(_CLEANER.clean(str(_markdown(keep_html)(markdown))))
