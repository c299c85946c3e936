"""`research-lint init`: set this repository up."""

import os
import re
import sys

from research_lint.lint.cli.fix import print_patch
from research_lint.lint.cli.parser import Parser
from research_lint.lint.cli.registry import request_here
from research_lint.lint.core.terminal import complain, printable, shell_word
from research_lint.lint.core.violation import Checked, Report
from research_lint.lint.fixing.patch import file_patch
from research_lint.lint.writers.setup.agents import AGENTS
from research_lint.lint.writers.setup.plan import FileChange, Plan
from research_lint.lint.writers.setup.run import plan_setup


def main(argv: list[str]) -> int:
    parser = Parser(
        "init",
        "Set this repository up: the pre-commit hook, settings for the research that it has,\n"
        "a baseline of old violations, exclusions for formatters, and the merge driver.",
        "exit status: 0 if all is set up, 1 if something was skipped or --diff has changes to show",
    )
    add = parser.add_argument
    add("--diff", action="store_true", help="write nothing, and print the changes as a patch")
    add("--github", action="store_true", help="also add a GitHub workflow")
    add("--agent", action="append", default=[], choices=AGENTS, help="also add this agent's hooks")
    options = parser.parse_args(argv)
    request = request_here()._replace(use_workers=True, show_progress=True)
    command = os.path.abspath(sys.argv[0])
    plan = plan_setup(request, command, github=options.github, agents=options.agent)
    return _show(plan) if options.diff else _carry_out(plan)


def _carry_out(plan: Plan) -> int:
    for line in plan.carry_out():
        print(printable(line))
    for line in plan.remarks:
        print(printable(line))
    if plan.files:
        first = "set up what was skipped, then " if plan.skipped else ""
        print(f"Next, {first}run `pre-commit install` and commit these files.")
    elif not (plan.git_config or plan.skipped):
        print("Everything is already set up.")
    sys.stdout.flush()
    for line in plan.skipped:
        complain(line)
    return 1 if plan.skipped else 0


def _show(plan: Plan) -> int:
    patch = b"".join(_patch(path, file) for path, file in plan.files.items())
    commands = (f"Would run: git config {k} {shell_word(v)}" for k, v in plan.git_config.items())
    remarks = (*commands, *plan.remarks)
    report = Report([], Checked(), failures=tuple(plan.skipped), remarks=remarks)
    return print_patch(patch, report) or int(bool(plan.git_config))


def _patch(path: str, file: FileChange) -> bytes:
    patch = file_patch(path, path, file.old or b"", file.new)
    as_new_file = b"new file mode 100644\n--- /dev/null"
    return re.sub(rb"(?m)^--- .*", as_new_file, patch, count=1) if file.old is None else patch
