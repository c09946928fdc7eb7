"""Markdown as HTML that is safe to put in a page. Any HTML in it stays text."""

from functools import cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

# LaTeX can set these to anything, with \href, \style and \class.
UNSAFE_ATTRIBUTES = ("href", "style", "class")


def to_html(text: str, lead: str = "") -> str:
    """`lead` is a few bold words, which begin the first paragraph if the text starts with one."""
    html: str = _parser().render(text)
    if not lead:
        return html
    start = f"<p><b>{escape(lead)}</b> "
    return start + html.removeprefix("<p>") if html.startswith("<p>") else f"{start}</p>{html}"


def to_inline_html(text: str) -> str:
    html: str = _parser().renderInline(text)
    return html


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.add_render_rule("link_open", _link_to_a_new_tab)
    # With digits allowed beside them, "$5 or $10" would be a formula.
    return parser.use(dollarmath_plugin, renderer=_formula, allow_digits=False, allow_labels=False)


def _link_to_a_new_tab(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> Any:
    link = tokens[index]
    link.attrSet("target", "_blank")
    if (href := link.attrGet("href")).startswith(("/?", "/lessons")):
        link.attrSet("href", f".{href}")  # qviz may be under a path.
    return renderer.renderToken(tokens, index, options, env)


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
