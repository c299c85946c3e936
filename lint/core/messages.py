"""Helpers for the wording of messages."""

from collections.abc import Iterable


def shown(text: str, width: int = 60) -> str:
    """A user's text for a message: in backticks, on one line, and cut when long."""
    text = text.strip()
    line = text[:width].partition("\n")[0]
    visible = line.replace("\xa0", "<no-break space>")
    return f"`{visible}`" if line == text else f"`{visible}…`"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count} {noun if count == 1 else nouns or noun + 's'}"


def suggestion(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(word, list(known), n=1, cutoff=0.5)
    return f" Did you mean `{nearest[0]}`?" if nearest else ""


def some_of(names: Iterable[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    listed = list(names)
    more = f" and {len(listed) - most} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more
