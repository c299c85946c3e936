"""Works out the text that an agent's editing tool would leave. Lines end in `\\n` here."""

from research_lint.lint.agent.event import Edit

# Models often type these in ASCII, and the tools then still find the text.
_LOOK_ALIKES = {"'": "‘’‚‛", '"': "“”„‟", "-": "‐‑‒–—―−", " ": "\xa0\u2009\u202f\u3000"}


def in_ascii(text: str) -> str:
    """`text` with plain quotes, dashes and spaces. Every character keeps its offset."""
    table = {ord(other): plain for plain, others in _LOOK_ALIKES.items() for other in others}
    return text.translate(table)


def whole_text(new: object) -> Edit:
    return lambda text: new if isinstance(new, str) else None


def inserted(text: str, after_line: int, new: object) -> str:
    lines = text.split("\n")
    return "\n".join([*lines[:after_line], str(new), *lines[after_line:]])


def replaced(text: str | None, old: object, new: object, *, everywhere: bool = False) -> str | None:
    """None if `old` isn't there, in which case the tool fails."""
    if text is None or not (old and isinstance(old, str) and isinstance(new, str)):
        return None
    old = old.replace("\r\n", "\n")
    if old not in text:
        start = in_ascii(text).find(in_ascii(old))
        if start < 0:
            return None
        old = text[start : start + len(old)]
    return text.replace(old, new, -1 if everywhere else 1)
