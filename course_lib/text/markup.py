"""Markdown that shows a user's text as typed, and its safe rendering as HTML or plain text."""

import html
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

# LaTeX in an instructor's question. It is left as it is, for Jupyter to typeset.
_FORMULA = r"\$\$[^$`]+\$\$|\$(?!\s)[^$`\n]+(?<!\s)\$(?!\d)"


def literal(text: object) -> str:
    """A user's text as a piece of Markdown that shows it as typed, cut to one short line."""
    line = " ".join(str(text).split())
    line = line if len(line) <= 200 else line[:200] + "…"
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def escaped(text: str) -> str:
    """Plain text as Markdown that shows it unchanged."""
    return re.sub(r"([\\`*_\[\]<&$])", r"\\\1", text)


def paragraphs(*texts: str) -> str:
    """Those that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, texts))


def table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """A Markdown table of figures, aligned to the right."""
    names = list(header)
    lines = [names, ["--:"] * len(names), *rows]
    return "\n".join(
        "| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def to_html(markdown: str) -> str:
    """HTML in the Markdown is shown as text, never passed on.

    >>> to_html(r"*See* $\\{y}_i < y_{i}$, not `$x$`")
    '<p><em>See</em> $\\\\{y}_i &lt; y_{i}$, not <code>$x$</code></p>\\n'
    """
    return str(_renderer()(markdown))


def to_inline_html(markdown: str) -> str:
    return to_html(markdown).strip().removeprefix("<p>").removesuffix("</p>")


def to_text(markdown: str) -> str:
    """For a terminal: Markdown reads well as it is, once the marks of bold and escape are gone.

    >>> to_text("**Right.** `2**2 + 3**2`")
    'Right. `2**2 + 3**2`'
    """
    code_escape_or_bold = r"(`+)(?!`).+?(?<!`)\1(?!`)|\\([\\`*_\[\]<&$|])|\*\*"
    return re.sub(
        code_escape_or_bold,
        lambda found: found[0] if found[1] else found[2] or "",
        markdown,
        flags=re.DOTALL,
    )


def printable(line: str) -> str:
    """A name from someone's file must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in line)


def uncoloured(output: str) -> str:
    """A kernel's output without its terminal colours."""
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", output)


@cache
def _renderer() -> Any:
    import mistune

    def keep(_: Any, formula: re.Match[str], state: Any) -> int:
        state.append_token({"type": "formula", "raw": formula[0]})
        return formula.end()

    markdown: Any = mistune.create_markdown(escape=True, plugins=["table"])
    markdown.inline.register("formula", _FORMULA, keep, before="link")
    markdown.renderer.register("formula", lambda _, latex: html.escape(latex, quote=False))
    return markdown
