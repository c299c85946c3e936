"""Adds an item to a list in a JSON file by inserting text, which keeps the file's layout."""

import json
import re

from research_lint.lint.writers.setup.plan import UnsafeEditError

_DECODER = json.JSONDecoder()
_TOKEN = re.compile(r"[^\s,:]")


def with_item(text: str, keys: list[str], item: object, *, unless: str) -> str:
    """Append `item` to the list at `keys`, unless that has these words. Adds missing keys."""
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnsafeEditError("it is not plain JSON") from error
    start = len(text) - len(text.lstrip())
    for depth, key in enumerate(keys):
        starts = _member_starts(text, start)
        if key not in starts:
            value: object = [item]
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value}
            return _appended(text, start, f'"{key}": ', value)
        start = starts[key]
    if text[start] != "[":
        raise UnsafeEditError(f"its `{'.'.join(keys)}` is not a list")
    is_there = unless in text[start : _DECODER.raw_decode(text, start)[1]]
    return text if is_there else _appended(text, start, "", item)


def _member_starts(text: str, start: int) -> dict[str, int]:
    """Where each value starts, in the object at `start`."""
    if text[start] != "{":
        raise UnsafeEditError("it has another value where an object is expected")
    starts, at = {}, _next_value(text, start + 1)
    while text[at] != "}":
        key, at = _DECODER.raw_decode(text, at)
        starts[key] = _next_value(text, at)
        at = _next_value(text, _DECODER.raw_decode(text, starts[key])[1])
    return starts


def _next_value(text: str, at: int) -> int:
    return next(_TOKEN.finditer(text, at)).start()


def _appended(text: str, start: int, label: str, value: object) -> str:
    """Add `value` to the object or list at `start`, indented as the rest of the file is."""
    container, end = _DECODER.raw_decode(text, start)
    step = next(iter(re.findall(r"\n([ \t]+)\S", text)), "  ")
    line = text[text.rfind("\n", 0, start) + 1 :]
    outer = "\n" + line[: len(line) - len(line.lstrip())]
    added = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", outer + step)
    before = text[: end - 1].rstrip()
    return f"{before}{',' * bool(container)}{added}{outer}{text[end - 1 :]}"
