"""Edits pre-commit's settings by inserting text, which keeps their comments and layout."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import yaml

from research_lint.lint.writers.setup.origin import UNKNOWN, Origin
from research_lint.lint.writers.setup.places import Place
from research_lint.lint.writers.setup.plan import Plan, UnsafeEditError, with_lines

CONFIG = ".pre-commit-config.yaml"
_PREK = "prek.toml"
_HOOK = "research-lint"


def hooks(plan: Plan) -> Iterator[tuple[tuple[int, int], dict[str, Any]]]:
    """Each hook, with its repository's index and its own. Nothing if the file can't be read."""
    try:
        repos = _load(plan.text(CONFIG))["repos"]
    except UnsafeEditError:
        return
    for outer, repo in enumerate(repos):
        yield from (((outer, inner), hook) for inner, hook in enumerate(repo["hooks"]))


def has_our_hook(plan: Plan) -> bool:
    if plan.exists(_PREK):
        return _HOOK in plan.text(_PREK)
    ours = (hook for _, hook in hooks(plan) if _HOOK in f"{hook.get('id')} {hook.get('entry')}")
    return any("verify" not in str(hook) for hook in ours)


def add_our_hook(plan: Plan, origin: Origin | None) -> None:
    url, commit = origin or ("URL", "COMMIT")
    entry = f"the hook `{_HOOK}` from {url} at {commit}"
    if plan.exists(_PREK):
        plan.skip(_PREK, f"add {entry}", UnsafeEditError(f"`init` edits only {CONFIG}"))
    elif origin is None:
        plan.skip(CONFIG, f"add {entry}", UnsafeEditError(UNKNOWN))
    elif plan.edit(CONFIG, f"add {entry}", partial(_with_repo, origin)) and not origin.is_shared:
        plan.remarks.append(
            f"The hook's `repo` is a folder on this machine. For a team, change it in {CONFIG} to "
            "a URL that has the same commit."
        )


def exclude_from(plan: Plan, at: tuple[int, int], name: str, places: list[Place]) -> None:
    plan.edit(
        CONFIG, f"exclude logs and branch files from `{name}`", partial(_excluding, at, places)
    )


def _with_repo(origin: Origin, text: str) -> str:
    expected = _load(text)
    entry = {"repo": origin.repository, "rev": origin.commit, "hooks": [{"id": _HOOK}]}
    expected["repos"] = [*expected["repos"], entry]
    key, repos = _member(yaml.compose(text), "repos")
    if repos is None:
        return _checked(with_lines(text, ["repos:", *_entry_lines(origin, 2, "- ")]), expected)
    if not repos.value:
        line_end = _line_end(text, key.end_mark.index)
        rest = re.sub(r"\s*\[\s*\]", "", text[key.end_mark.index : line_end], count=1)
        lines = [text[: key.end_mark.index] + rest, *_entry_lines(origin, 2, "- ")]
        return _checked("\n".join(lines) + (text[line_end:] or "\n"), expected)
    if repos.flow_style:
        end = repos.value[-1].end_mark.index
        return _checked(f"{text[:end]}, {json.dumps(entry)}{text[end:]}", expected)
    first = repos.value[0].start_mark
    dash = re.match(r"( *)(- +)", text[first.index - first.column :])
    indent, marker = (len(dash[1]), dash[2]) if dash else (repos.start_mark.column, "- ")
    # The list ends where the next key starts. Comments in between belong to that key.
    lines = text[: repos.end_mark.index].split("\n")
    while re.fullmatch(rf"\s*| {{0,{indent}}}#.*", lines[-1]):
        lines.pop()
    end = len("\n".join(lines))
    is_spaced = f"\n\n{' ' * indent}-" in text[first.index : end]
    added = "\n".join(["", *[""] * is_spaced, *_entry_lines(origin, indent, marker)])
    return _checked(text[:end] + added + (text[end:] or "\n"), expected)


def _entry_lines(origin: Origin, indent: int, marker: str) -> list[str]:
    dash, inside = " " * indent + marker, " " * (indent + len(marker))
    url, commit = (_scalar(value, is_plain=True) for value in origin)
    return [
        f"{dash}repo: {url}",
        f"{inside}rev: {commit}",
        f"{inside}hooks:",
        f"{inside}{dash}id: {_HOOK}",
    ]


def _excluding(at: tuple[int, int], places: list[Place], text: str) -> str:
    expected = _load(text)
    hook = expected["repos"][at[0]]["hooks"][at[1]]
    try:
        known = [re.compile(part.get("exclude") or "^$") for part in (expected, hook)]
    except (re.error, TypeError) as error:
        raise UnsafeEditError("an `exclude` in it is no regular expression") from error
    missing = (p for p in places if not all(any(r.search(f) for r in known) for f in p.files))
    if not (added := "|".join(place.regex for place in missing)):
        return text
    repo = _member(yaml.compose(text), "repos")[1].value[at[0]]
    node = _member(repo, "hooks")[1].value[at[1]]
    (id_key, id_value), (_, old) = _member(node, "id"), _member(node, "exclude")
    if ("exclude" in hook and old is None) or id_key is None:
        raise UnsafeEditError("the hook takes its keys from another")
    # `|` binds least of all, so the added part doesn't change what the old part matches.
    pattern = "|".join(filter(None, [hook.get("exclude"), added]))
    new = _scalar(pattern, is_plain=not (node.flow_style or (old and old.style)))
    if old is None and node.flow_style:
        start = end = id_value.end_mark.index
        new = f", exclude: {new}"
    elif old is None:
        start = end = _line_end(text, id_value.end_mark.index)
        new = f"\n{' ' * id_key.start_mark.column}exclude: {new}"
    elif old.style in ("|", ">") and known[1].flags & re.VERBOSE:
        start = end = len(text[: old.end_mark.index].rstrip("\n"))
        indent = re.findall(r"\n( *)\S", text[old.start_mark.index : end])[0]
        new = f"\n{indent}|{added}"
        # The new line is joined in the block's own way, with spaces that this pattern ignores.
        pattern = _load(text[:start] + new + text[end:])["repos"][at[0]]["hooks"][at[1]]["exclude"]
    else:
        start, end = old.start_mark.index, len(text[: old.end_mark.index].rstrip("\n"))
    hook["exclude"] = pattern
    return _checked(text[:start] + new + text[end:], expected)


def _scalar(value: str, *, is_plain: bool) -> str:
    style = None if is_plain else "'"
    dumped = yaml.safe_dump(value, default_style=style, allow_unicode=True, width=1 << 30)
    return dumped.removesuffix("...\n").rstrip("\n")


def _member(mapping: Any, name: str) -> tuple[Any, Any]:
    """The nodes of a key and its value. Of two equal keys the last counts, as in pre-commit."""
    pairs = reversed(mapping.value) if mapping else ()
    return next(((key, value) for key, value in pairs if key.value == name), (None, None))


def _line_end(text: str, offset: int) -> int:
    return f"{text}\n".index("\n", offset)


def _load(text: str) -> Any:
    try:
        config = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UnsafeEditError("it is not valid YAML") from error
    match config:
        case dict() if _are_mappings(repos := config.get("repos") or []):
            if all(_are_mappings(repo.get("hooks")) for repo in repos):
                return config | {"repos": repos}
    raise UnsafeEditError("it has no list of `repos` with `hooks`")


def _are_mappings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _checked(text: str, expected: Any) -> str:
    """An edit must mean just what was intended. With aliases, for one, it may not."""
    try:
        if _load(text) == expected:
            return text
    except UnsafeEditError:
        pass
    raise UnsafeEditError("an edit in place would change more than is meant")
