"""Markdown as HTML that is safe to put in a page. Any HTML in it stays text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from html import escape, unescape
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import tostring

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from qviz.errors import InputError
from qviz.lessons.pictures import as_address, is_local

# LaTeX can set these to anything, with \href, \style and \class.
UNSAFE_ATTRIBUTES = ("href", "style", "class")


@dataclass(frozen=True)
class Markdown:
    folder: Path | None = None  # Where its pictures are.

    def html(self, text: str, lead: str = "") -> str:
        """`lead` is a few bold words, which begin the text's first paragraph if it opens so."""
        html: str = _parser().render(text, {"folder": self.folder})
        if not lead:
            return html
        start = f"<p><b>{escape(lead)}</b> "
        return start + html.removeprefix("<p>") if html.startswith("<p>") else f"{start}</p>{html}"

    def inline(self, text: str) -> str:
        html: str = _parser().renderInline(text, {"folder": self.folder})
        return html


def headings(text: str, marks: str) -> Iterator[tuple[str, int, int]]:
    """Each one's words, its first line, and the line after it. A # in code is no heading."""
    for token, words in pairwise(_parser().parse(text)):
        if token.type == "heading_open" and token.markup == marks and not token.level and token.map:
            yield words.content, token.map[0], token.map[1]


def local_pictures(text: str) -> list[str]:
    return [
        src
        for each in _inline(text)
        if each.type == "image" and is_local(src := str(each.attrs["src"]))
    ]


def unread_pictures(text: str) -> list[str]:
    """Those that Markdown leaves as text, as it does if the file's name has a space in it."""
    words = (each.content for each in _inline(text) if each.type == "text")
    return [found for some in words for found in re.findall(r"!\[[^]]*\]\(([^)]*)\)", some)]


def _inline(text: str) -> Iterator[Token]:
    return (child for token in _parser().parse(text) for child in token.children or ())


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.add_render_rule("link_open", _link_to_a_new_tab)
    parser.add_render_rule("image", _picture)
    # With digits allowed beside them, "$5 or $10" would be a formula.
    return parser.use(dollarmath_plugin, renderer=_formula, allow_digits=False, allow_labels=False)


def _link_to_a_new_tab(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> Any:
    link = tokens[index]
    link.attrSet("target", "_blank")
    if (href := link.attrGet("href")).startswith(("/?", "/lessons")):
        link.attrSet("href", f".{href}")  # qviz may be under a path.
    return renderer.renderToken(tokens, index, options, env)


def _picture(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> Any:
    """One beside the file goes into the page itself. If it is missing, its description does."""
    picture = tokens[index]
    if is_local(source := picture.attrGet("src")):
        try:
            picture.attrSet("src", as_address(env["folder"], source))
        except InputError:
            return escape(picture.content)
    return renderer.image(tokens, index, options, env)


def _formula(latex: str, options: dict[str, Any]) -> str:
    """As MathML, which browsers draw themselves."""
    from latex2mathml.converter import convert_to_element  # It is slow to load, and seldom needed.

    try:
        formula = convert_to_element(
            latex, display="block" if options["display_mode"] else "inline"
        )
    except Exception:  # The library's errors have no common base.
        return f"<code>{escape(latex)}</code>"
    for part in formula.iter():
        part.text = part.text and unescape(part.text)  # It writes its symbols as entities.
        part.attrib = {name: it for name, it in part.items() if name not in UNSAFE_ATTRIBUTES}
    return tostring(formula, "unicode", "html")
