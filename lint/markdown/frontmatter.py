"""Reads frontmatter from PyYAML's events, which keep positions and never expand an alias."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, cast

import yaml

from research_lint.lint.core import limits
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document

_TOO_DEEP = f"the frontmatter nests deeper than {limits.YAML_DEPTH} levels"
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_RESOLVER = yaml.resolver.Resolver()


class Field(NamedTuple):
    key: str
    key_span: Span
    span: Span
    """The value as it is written."""
    value: str
    type: str
    """YAML's name for it: `str`, `int`, `bool`, `null`, `seq`, `map` and so on."""

    @property
    def number(self) -> int | None:
        """The number that the writer meant, also where YAML reads another or none."""
        is_digits = self.value.isascii() and self.value.isdigit() and len(self.value) < 10
        return int(self.value) if is_digits else None


class Frontmatter(NamedTuple):
    span: Span
    fields: list[Field]
    """If the YAML is invalid, the fields that are valid by themselves."""
    error: tuple[int, str] | None = None
    """Where and why it isn't valid YAML."""
    later_errors: tuple[tuple[int, str], ...] = ()
    """Those of the fields after the first invalid one."""

    def only(self, key: str) -> Field | None:
        """The field of that name, unless there are several."""
        found = [field for field in self.fields if field.key == key]
        return found[0] if len(found) == 1 else None


def read_frontmatter(document: Document) -> Frontmatter | None:
    if document.frontmatter is None:
        return None
    return read_yaml(document[document.frontmatter], document.frontmatter[0])


def read_yaml(text: str, start: int) -> Frontmatter:
    """Read `text`, which stands at offset `start` of its file."""
    if len(text) > limits.YAML_CHARACTERS:
        raise LimitError(f"the frontmatter is longer than {limits.YAML_CHARACTERS:,} characters")
    whole = _parse(text, start)
    if not whole.error:
        return whole
    # The parser stops at the first error, so each field is parsed again by itself.
    keys = (key.start() for key in re.finditer(r"(?m)^[\w-]+:", text))
    fields, errors = [], []
    for first, last in pairwise([*keys, len(text)]):
        with suppress(LimitError):
            part = _parse(text[first:last], start + first)
            fields += part.fields
            errors += [part.error] if part.error else []
    later = tuple(error for error in errors[1:] if error[0] > whole.error[0])
    return Frontmatter(whole.span, fields, whole.error, later)


def _parse(text: str, start: int) -> Frontmatter:
    span = start, start + len(text)
    try:
        nodes = list(_top_level_nodes(text, start))
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # libyaml reads ahead, and met its own limit.
            raise LimitError(_TOO_DEEP) from error
        opens_the_fault = error.context and error.context.startswith("while scanning")
        mark = error.context_mark if opens_the_fault else error.problem_mark
        offset = min(start + mark.index, span[1] - 1) if mark else start
        return Frontmatter(span, [], (offset, error.problem or "it can't be parsed"))
    except (yaml.YAMLError, UnicodeError):
        return Frontmatter(span, [], (start, "it holds a control character"))
    pairs = zip(nodes[::2], nodes[1::2], strict=False)
    return Frontmatter(span, [Field(key[1], key[0], *value) for key, value in pairs])


def _top_level_nodes(text: str, start: int) -> Iterator[tuple[Span, str, str]]:
    """The span, text and type of each key and value of the outer mapping."""
    depth = opened_at = 0
    anchors: dict[str, tuple[str, str]] = {}
    events: Iterator[Any] = yaml.parse(text, _Loader)
    for event in events:
        span = start + event.start_mark.index, start + event.end_mark.index
        if type(event) is yaml.ScalarEvent:
            node = event.value, _type_of(event.tag, event.value, event.implicit)
            if event.anchor:
                anchors[event.anchor] = node
            if depth == 1:
                yield span, *node
        elif isinstance(event, yaml.CollectionStartEvent):
            depth += 1
            if depth > limits.YAML_DEPTH:
                raise LimitError(_TOO_DEEP)
            if depth == 2:
                opened_at = span[0]
            if event.anchor:
                anchors[event.anchor] = (
                    "",
                    "seq" if type(event) is yaml.SequenceStartEvent else "map",
                )
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
            if depth == 1:
                yield (
                    (opened_at, span[1]),
                    "",
                    "seq" if type(event) is yaml.SequenceEndEvent else "map",
                )
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                problem = "found an undefined alias"
                raise yaml.MarkedYAMLError(
                    problem=problem, problem_mark=cast(yaml.Mark, event.start_mark)
                )
            if depth == 1:
                yield span, *anchors[event.anchor]


@lru_cache(maxsize=256)
def _type_of(tag: str | None, value: str, implicit: tuple[bool, bool]) -> str:
    resolved: str = tag or _RESOLVER.resolve(yaml.ScalarNode, value, implicit)
    return resolved.rpartition(":")[2]
