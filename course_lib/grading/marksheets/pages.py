"""A page that shows in full what a cell cannot."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import jinja2

from course_lib.grading.marksheets.excerpts import Excerpt
from course_lib.grading.reporting.wording import templates
from course_lib.text.numbers import count

# A page shows this much of one cell, so that it still opens.
_MOST_SHOWN = 200_000


def whole_page(title: str, sections: Mapping[str, Sequence[Excerpt]]) -> str:
    cut = {
        name: [part for each in parts for part in _cut(each)] for name, parts in sections.items()
    }
    return _template().render(title=title, sections=cut)


def _cut(excerpt: Excerpt) -> list[Excerpt]:
    if excerpt.kind == "picture" or len(excerpt.content) <= _MOST_SHOWN:
        return [excerpt]
    left_out = f"{count(len(excerpt.content) - _MOST_SHOWN, 'more character')} are left out."
    return [Excerpt("output", excerpt.content[:_MOST_SHOWN]), Excerpt("notice", left_out)]


@cache
def _template() -> jinja2.Template:
    return templates().from_string(Path(__file__).with_name("answer.html").read_text("utf-8"))
