"""`research-lint merge`: resolve conflicted notes, as a command or as git's merge driver."""

import os
import sys

from research_lint.lint.cli.parser import Parser
from research_lint.lint.cli.registry import request_here
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.terminal import printable


def main(argv: list[str]) -> int:
    parser = Parser(
        "merge",
        "Resolve and stage the conflicted notes of the merge, rebase or cherry-pick in progress.",
        "exit status: 0 if no conflict is left, 1 if one is, 2 for a wrong call",
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="default: the whole repository")
    parser.add_argument(
        "--driver",
        nargs=4,
        metavar=("BASE", "OURS", "THEIRS", "PATH"),
        help="act as git's merge driver, which is given %%O %%A %%B %%P",
    )
    if len(argv) == 5 and argv[0] == "--driver" and argv[4].startswith("-"):
        argv = [*argv[:4], f"./{argv[4]}"]  # git passes a file's name as it is.
    options = parser.parse_args(argv)
    if options.driver and options.paths:
        parser.error("--driver takes no other paths")
    for name in options.driver[:3] if options.driver else options.paths:
        if not os.path.lexists(name):
            raise UsageError(f"no such file or folder: {name}")
    return _drive(*options.driver) if options.driver else _resolve(options.paths)


def _drive(base: str, ours: str, theirs: str, name: str) -> int:
    from research_lint.lint.writers.merge.driver import drive

    is_clean, lines = drive(request_here(), (base, ours, theirs), name.removeprefix("./"))
    for line in lines:
        # Standard output may be git's own, as under `git merge-tree`.
        print(printable(line), file=sys.stderr)
    return 0 if is_clean else 1


def _resolve(paths: list[str]) -> int:
    from research_lint.lint.writers.merge.command import Resolver

    resolver = Resolver(request_here()._replace(paths=paths))
    for line in resolver.run():
        print(printable(line))
    return int(resolver.is_conflict_left)
