"""Builds HTML elements, in which the text of a note or a page stays text."""

from collections.abc import Iterable
from html import escape

from research_lint.lint.core.terminal import printable


class Html(str):
    """Markup. Any other string is text, and is escaped on its way into an element."""


Content = str | None | Iterable["Content"]


def _markup(content: Content) -> str:
    if content is None or isinstance(content, Html):
        return content or ""
    if isinstance(content, str):
        # With a letter in front, `printable` only spells out controls and direction overrides.
        pieces = (escape(printable(f"a{piece}")[1:]) for piece in content.split("##["))
        return "##&#91;".join(pieces)  # GitHub's runner obeys `##[` anywhere in a log.
    return "".join(map(_markup, content))


def tag(name: str, *content: Content, **attributes: str) -> Html:
    """`name` may end in classes, as in `span.pill.weak`."""
    name, *classes = name.split(".")
    attributes |= {"class": " ".join(classes)} if classes else {}
    written = "".join(f' {key.replace("_", "-")}="{_markup(v)}"' for key, v in attributes.items())
    return Html(f"<{name}{written}>{_markup(content)}</{name}>")
