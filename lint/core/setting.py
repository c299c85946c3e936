"""How a key of the settings file is defined. The engine and the conventions each define some."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from research_lint.lint.core.globs import Globs

STRING: Mapping[str, Any] = {"type": "string", "minLength": 1}
STRINGS: Mapping[str, Any] = {"type": "array", "items": {"type": "string"}}


def table_of(values: Mapping[str, Any]) -> Mapping[str, Any]:
    return {"type": "object", "additionalProperties": values}


class SettingsSource(NamedTuple):
    """The settings file that a value is from."""

    table: Mapping[str, Any]
    """All of its keys, as written."""
    root: str
    folder: str
    """Globs and paths are relative to this. Like `root`, it is absolute."""
    read: Callable[[str], bytes]
    """Reads an absolute path as the run sees it, which may be from a commit. Raises OSError."""


def _no_files(value: Any) -> list[str]:
    return []


class Setting(NamedTuple):
    """Its functions are sent to worker processes, so they can't be lambdas."""

    key: str
    description: str
    schema: Mapping[str, Any]
    """A JSON Schema. A value is checked against it before `convert` gets it."""
    convert: Callable[[Any, SettingsSource], Any]
    """Raises ValueError for a wrong value, with a message that follows the key's name."""
    default: Any = None
    files: Callable[[Any], list[str]] = _no_files
    """The absolute paths that a converted value names. A change to one rechecks every note."""


def globs_setting(key: str, description: str) -> Setting:
    return Setting(key, description, STRINGS, to_globs, default=Globs())


def to_globs(lines: list[str], source: SettingsSource) -> Globs:
    return Globs(lines, source.folder)
