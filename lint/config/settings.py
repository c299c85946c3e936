"""Reads and validates `.research-lint.toml`, or `[tool.research-lint]` in `pyproject.toml`."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from research_lint.lint.config.request import Request
from research_lint.lint.config.selection import resolve
from research_lint.lint.core.convention import Registry
from research_lint.lint.core.errors import UsageError, reason
from research_lint.lint.core.globs import Globs
from research_lint.lint.core.messages import suggestion
from research_lint.lint.core.paths import resolved
from research_lint.lint.core.rule import Rule
from research_lint.lint.core.setting import (
    STRING,
    STRINGS,
    Setting,
    SettingsSource,
    globs_setting,
    table_of,
)

OWN_FILE = ".research-lint.toml"
PYPROJECT = "pyproject.toml"
SETTINGS_FILES = (OWN_FILE, PYPROJECT)

_TYPES = {"string": str, "array": list, "object": dict}
_EXPECTED = {"string": "a string", "array": "a list of strings", "object": "a table"}


class Settings(NamedTuple):
    values: Mapping[str, Any]
    """The converted value, or the default, of every key."""
    files: list[str]
    """The absolute paths of the files that these settings name, such as the baseline."""
    key: str
    """Equal only for settings that give the same results."""


def definitions(registry: Registry) -> list[Setting]:
    """Every key that a settings file may have."""
    rules = registry.rules
    levels = {"enum": ["error", "warning"]}
    return [
        Setting("select", "The rules to run. By default, all.", STRINGS, partial(_ids, rules)),
        Setting("ignore", "Rules not to run.", STRINGS, partial(_ids, rules), frozenset()),
        globs_setting("exclude", "Files and folders that are never checked, even if named."),
        Setting(
            "per-file-ignores",
            "For each glob, rules not to run there.",
            table_of(STRINGS),
            partial(_per_file_ignores, rules),
            default=(),
        ),
        Setting("severity", "A rule's level.", table_of(levels), partial(_severity, rules), {}),
        Setting("baseline", "The file of violations to skip.", STRING, _path, files=_as_list),
        *(setting for convention in registry.conventions for setting in convention.settings),
    ]


def _ids(rules: Sequence[Rule], names: list[str], source: SettingsSource) -> frozenset[str]:
    return resolve(names, rules)


def _per_file_ignores(
    rules: Sequence[Rule], table: dict[str, list[str]], source: SettingsSource
) -> list[tuple[Globs, frozenset[str]]]:
    return [(Globs([glob], source.folder), resolve(names, rules)) for glob, names in table.items()]


def _severity(
    rules: Sequence[Rule], table: dict[str, str], source: SettingsSource
) -> dict[str, str]:
    # A single rule outranks its family, in whatever order they are written.
    levels = [(resolve([name], rules), level) for name, level in table.items()]
    return {id: level for ids, level in sorted(levels, key=lambda x: -len(x[0])) for id in ids}


def _path(path: str, source: SettingsSource) -> str:
    return resolved(source.folder, path)


def _as_list(path: str | None) -> list[str]:
    return [path] if path else []


def read_table(path: str, read: Callable[[str], bytes]) -> Any:
    """The keys in the settings file at `path`. None for a `pyproject.toml` without our table."""
    try:
        data = read(path)
    except OSError as error:
        raise UsageError(f"can't read the settings in {path}: {reason(error)}") from error
    is_shared = os.path.basename(path) == PYPROJECT
    # A pyproject.toml that doesn't mention us is not ours to parse, and need not even be valid.
    if is_shared and not (b"[tool" in data and b"research-lint" in data.replace(b"_", b"-")):
        return None
    import tomllib

    try:
        table = tomllib.loads(data.decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from error
    tool = table.get("tool")
    if isinstance(tool, dict) and "research-lint" in tool:
        return tool["research-lint"]
    if isinstance(tool, dict) and "research_lint" in tool:
        raise UsageError(f"{path}: `tool.research_lint` is spelt `tool.research-lint`")
    return None if is_shared else table


def validate(path: str, source: SettingsSource, request: Request) -> Settings:
    """The settings in `source`, which is the file at `path`, with the request's globs added."""
    known = {setting.key: setting for setting in definitions(request.registry)}
    _check_shape(path, "tool.research-lint", source.table, {"type": "object"})
    for key, value in source.table.items():
        if key not in known:
            raise UsageError(f"{path}: unknown key `{key}`.{suggestion(key, known)}")
        _check_shape(path, key, value, known[key].schema)
    values = {key: setting.default for key, setting in known.items()}
    for key, value in source.table.items():
        try:
            values[key] = known[key].convert(value, source)
        except ValueError as error:
            raise UsageError(f"{path}: `{key}` {error}") from error
    for key, lines in request.more_globs.items():
        values[key] = Globs(lines, request.cwd, also=values[key])
    files = [file for key in source.table for file in known[key].files(values[key])]
    more = (request.cwd, request.more_globs) if request.more_globs else ""
    return Settings(values, files, f"{source.folder} {source.table} {more}")


def _check_shape(path: str, key: str, value: Any, schema: Mapping[str, Any]) -> None:
    if "enum" in schema:
        fits, expected = value in schema["enum"], " or ".join(f'"{x}"' for x in schema["enum"])
    else:
        items = value if isinstance(value, list) else ()
        is_text = value != "" and all(isinstance(item, str) for item in items)
        fits = is_text and isinstance(value, _TYPES[schema["type"]])
        expected = _EXPECTED[schema["type"]]
    if not fits:
        raise UsageError(f"{path}: `{key}` must be {expected}")
    for name, inner in value.items() if "additionalProperties" in schema else ():
        _check_shape(path, f"{key}.{name}", inner, schema["additionalProperties"])
