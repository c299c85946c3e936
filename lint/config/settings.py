"""Reads and validates `.research-lint.toml`, or `[tool.research-lint]` in `pyproject.toml`."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from research_lint.lint.config.selection import resolve
from research_lint.lint.core.errors import UsageError, reason
from research_lint.lint.core.globs import Globs
from research_lint.lint.core.messages import suggestion
from research_lint.lint.core.rule import Rule, Severity

OWN_FILE = ".research-lint.toml"
_PYPROJECT = "pyproject.toml"
_KEYS = (
    "select", "ignore", "exclude", "per-file-ignores", "severity", "logs", "branches",
    "primary-types", "baseline",
)  # fmt: skip


class Settings(NamedTuple):
    folder: str = ""
    """Globs are relative to this absolute path."""
    select: frozenset[str] | None = None
    ignore: frozenset[str] = frozenset()
    exclude: Globs = Globs()
    per_file_ignores: tuple[tuple[Globs, frozenset[str]], ...] = ()
    severity: tuple[tuple[str, Severity], ...] = ()
    logs: Globs = Globs()
    branches: Globs = Globs()
    primary_types: tuple[str, ...] = ("docs", "local")
    baseline: str | None = None


def settings_in(folder: str, rules: Sequence[Rule]) -> Settings | None:
    for name in (OWN_FILE, _PYPROJECT):
        path = f"{folder}/{name}"
        if os.path.isfile(path):
            data = _read(path)
            # Somebody else's pyproject.toml need not even be valid.
            if name == OWN_FILE or (
                b"[tool" in data and b"research-lint" in data.replace(b"_", b"-")
            ):
                table = _table(path, data)
                return None if table is None else _validate(path, folder, table, rules)
    return None


def settings_from(path: str, folder: str, rules: Sequence[Rule]) -> Settings:
    """The file that `--config` names, with its globs relative to `folder`."""
    return _validate(path, folder, _table(path, _read(path)) or {}, rules)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise UsageError(f"can't read the settings in {path}: {reason(error)}") from error


def _table(path: str, data: bytes) -> Any:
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
    return None if os.path.basename(path) == _PYPROJECT else table


def _globs(patterns: list[str]) -> Globs:
    """`./notes` would match nothing in a `.gitignore`, but can mean only one thing."""
    return Globs(pattern[1:] if pattern.startswith("./") else pattern for pattern in patterns)


def _validate(path: str, folder: str, table: Any, rules: Sequence[Rule]) -> Settings:
    def wrong(key: str, expected: str) -> UsageError:
        return UsageError(f"{path}: `{key}` must be {expected}")

    def strings(key: str, value: Any) -> list[str]:
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise wrong(key, "a list of strings")
        return value

    def ids(key: str, value: Any) -> frozenset[str]:
        return resolve(strings(key, value), rules, f"{path}: `{key}`")

    def pairs(key: str, value: Any) -> list[tuple[str, Any]]:
        if not isinstance(value, dict):
            raise wrong(key, "a table")
        return list(value.items())

    values: dict[str, Any] = {}
    for key, value in pairs("tool.research-lint", table):
        if key in ("select", "ignore"):
            values[key] = ids(key, value)
        elif key in ("exclude", "logs", "branches"):
            values[key] = _globs(strings(key, value))
        elif key == "per-file-ignores":
            values["per_file_ignores"] = tuple(
                (_globs([glob]), ids(f"{key}.{glob}", names)) for glob, names in pairs(key, value)
            )
        elif key == "severity":
            # A single rule outranks its family, in whatever order they are written.
            levels = sorted(pairs(key, value), key=lambda pair: -len(ids(key, [pair[0]])))
            for name, level in levels:
                if level not in ("error", "warning"):
                    raise wrong(f"{key}.{name}", '"error" or "warning"')
            values[key] = tuple((id, level) for name, level in levels for id in ids(key, [name]))
        elif key == "primary-types":
            from research_lint.lint.conventions.branch.template import SOURCE_TYPES

            if not set(strings(key, value)) <= set(SOURCE_TYPES):
                raise wrong(key, f"a list of these types: {', '.join(SOURCE_TYPES)}")
            values["primary_types"] = tuple(value)
        elif key == "baseline":
            if not isinstance(value, str) or not value:
                raise wrong(key, "a file's path")
            values[key] = os.path.join(folder, value)
        else:
            raise UsageError(f"{path}: unknown key `{key}`.{suggestion(key, _KEYS)}")
    return Settings(folder, **values)
