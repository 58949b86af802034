"""Writes prose as HTML. Text is escaped as it is written, and nh3 then checks the whole."""

import re
from collections.abc import Sequence
from html import escape

import nh3

from server.prose.document import document
from server.prose.tree import UNSHOWABLE, Node, ShownPassage, ShownRoll, showable

_VOID = ("br", "hr")
_SANITISER = nh3.Cleaner(
    tags={"p", "h3", "h4", "h5", "h6", "ul", "ol", "li", "blockquote", "cite", "pre", "div", *_VOID}
    | {"code", "a", "strong", "em", "b", "u", "del", "span"},
    attributes={
        "a": {"href"},
        "p": {"class"},
        "div": {"class", "title"},
        "span": {"class", "title", "tabindex"},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)
_MARKUP_CHARACTER = re.compile(rf"[\r\\`\[［@*_~#>+•\ufeff\ufdd0\ufdd1{UNSHOWABLE}]")
_MARKUP_WORD = re.compile(r"://|www\.|1[.)]\s|-\s*+-\s*+-", re.IGNORECASE)
_MARKUP_WORD_HINTS = ("://", "w.", "W.", "1", "-")


def render(text: str, rolls: Sequence[ShownRoll] = (), passages: Sequence[ShownPassage] = ()) -> str:
    """Safe HTML. Each `[[…]]` takes the first unused roll with its expression; the rest go at the end."""
    if not rolls and not passages and _is_bare(text):
        return _SANITISER.clean(_bare_paragraphs(text))
    parts: list[str] = []
    _write(document(text, rolls, passages), parts)
    return _SANITISER.clean(showable("".join(parts)))


def to_xhtml(text: str, rolls: Sequence[ShownRoll] = (), passages: Sequence[ShownPassage] = ()) -> str:
    """The same as `render`, as well-formed XML."""
    html = render(text, rolls, passages)
    return html.replace("<br>", "<br/>").replace("<hr>", "<hr/>").replace("&nbsp;", "&#160;")


def _is_bare(text: str) -> bool:
    if _MARKUP_CHARACTER.search(text):
        return False
    return not (any(hint in text for hint in _MARKUP_WORD_HINTS) and _MARKUP_WORD.search(text))


def _bare_paragraphs(text: str) -> str:
    """Most posts have no markup and need no tree."""
    lines = "\n".join(line.strip() for line in escape(text, quote=False).split("\n"))
    paragraphs = filter(None, (paragraph.strip() for paragraph in lines.split("\n\n")))
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs).replace("\n", "<br>")


def _write(nodes: list[Node], parts: list[str]) -> None:
    for node in nodes:
        if isinstance(node, str):
            parts.append(escape(node, quote=False))
            continue
        parts.append(f"<{node.tag}")
        for name, value in node.attributes.items():
            parts.append(f' {name}="{escape(value)}"')
        parts.append(">")
        if node.tag not in _VOID:
            _write(node.children, parts)
            parts.append(f"</{node.tag}>")
