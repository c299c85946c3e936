"""`research-lint rule`: list the rules, or explain one."""

from research_lint.lint.cli.parser import Parser
from research_lint.lint.cli.registry import REGISTRY
from research_lint.lint.config.schema import settings_schema
from research_lint.lint.config.selection import resolve
from research_lint.lint.core.rule import Rule
from research_lint.rules import RULES

_MANUAL_HEAD = """\
# Rules

<!-- Generated from the rules' docstrings: research-lint rule --all > docs/rules.md -->

The examples are excerpts from the files in `examples/clean/`. Two programs are named throughout:

- **The logger** is the agent command that writes Q&A logs. For each new entry it parses the log and
  writes the whole file again, so it loses whatever it can't parse.
- **The synthesizer** is the agent that reads a topic's branch files and writes its `_plan.md` and
  `_sources.md`.

| ID | Name | Severity | Requires |
|---|---|---|---|"""


def main(argv: list[str]) -> int:
    parser = Parser("rule", "List the rules, or explain one with examples.")
    parser.add_argument("rule", nargs="?", metavar="ID | NAME", help="or a family's letter")
    parser.add_argument("--all", action="store_true", help="print the whole manual, as Markdown")
    parser.add_argument("--schema", action="store_true", help="print the settings' JSON Schema")
    options = parser.parse_args(argv)
    if options.all:
        print(manual(), end="")
    elif options.schema:
        print(settings_schema(REGISTRY), end="")
    elif options.rule:
        ids = resolve([options.rule], RULES, "rule")
        print("\n\n".join(_page(rule) for rule in RULES if rule.id in ids))
    else:
        for rule in RULES:
            print(f"{rule.id:<4}{rule.name:<22}{rule.severity:<9}{rule.summary}")
    return 0


def manual() -> str:
    rows = [
        f"| [{rule.id}](#{rule.id.lower()}-{rule.name}) | {rule.name} | {rule.severity} |"
        f" {rule.summary} |"
        for rule in RULES
    ]
    return "\n\n".join(["\n".join([_MANUAL_HEAD, *rows]), *map(_page, RULES)]) + "\n"


def _page(rule: Rule) -> str:
    warning = "\n\nThis rule is a warning." if rule.severity == "warning" else ""
    summary, _, rest = rule.page.partition("\n")
    return f"## {rule.id} {rule.name}\n\n{summary}{warning}\n{rest}"
