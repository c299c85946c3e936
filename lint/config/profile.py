"""Which rules apply to a path, by the settings and the options."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from research_lint.lint.config.request import Request
from research_lint.lint.config.selection import resolve
from research_lint.lint.config.settings import Settings
from research_lint.lint.core.rule import Rule

# Every command reports the files that it can't read, and the suppressions that it didn't need.
_SUBJECTS_OF_EVERY_COMMAND = ("unreadable", "suppressions")

Profile = Mapping[str, Sequence[Rule]]
"""The rules to run, by their subject. Each has the severity that the settings give it."""


class Profiles:
    """Most files share one profile, so each is built once."""

    def __init__(self, request: Request) -> None:
        rules, select = request.registry.rules, request.select
        self._select = None if select is None else resolve(select, rules, "--select")
        self._ignore = resolve(request.ignore, rules, "--ignore")
        self.rules = [
            rule
            for rule in rules
            if rule.command == request.command or rule.subject in _SUBJECTS_OF_EVERY_COMMAND
        ]
        self._built: dict[tuple[str, frozenset[str]], Profile] = {}

    def of(self, settings: Settings, absolute: str | None = None) -> Profile:
        """A folder's path ends in `/`. Without a path, `per-file-ignores` is left out."""
        off = self._ignore
        for globs, ids in settings.values["per-file-ignores"] if absolute else ():
            off = off | ids if globs.matches(absolute) else off
        if (settings.key, off) not in self._built:
            self._built[settings.key, off] = self._build(settings, off)
        return self._built[settings.key, off]

    def _build(self, settings: Settings, off: frozenset[str]) -> Profile:
        values, select = settings.values, self._select
        # As in ruff, `--select` starts afresh and `--ignore` adds to the settings.
        if select is None:
            select, off = values["select"], off | values["ignore"]
        profile = defaultdict(list)
        for rule in self.rules:
            if (select is None or rule.id in select) and rule.id not in off:
                severity = values["severity"].get(rule.id, rule.severity)
                profile[rule.subject].append(rule._replace(severity=severity))
        return dict(profile)
