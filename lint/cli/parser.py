"""The argument parser that every command uses."""

import argparse
from typing import NoReturn

from research_lint.lint.core.errors import UsageError

# argparse looks up a translation of each of its messages. Python ships none, and the lookup imports
# `locale`, which takes a twentieth of a short run.
vars(argparse)["_"] = lambda message: message


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, epilog: str | None = None) -> None:
        super().__init__(
            prog=f"research-lint {command}".strip(),
            description=description,
            epilog=epilog,
            allow_abbrev=False,
            # With a width given, argparse doesn't import shutil to ask for one.
            formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, 2, 28, 96),
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`")
