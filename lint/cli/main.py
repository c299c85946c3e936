"""The `research-lint` command: picks the subcommand, and is the one error boundary."""

import gc
import io
import os
import sys
from collections.abc import Sequence

from research_lint.lint.core.errors import explain

COMMANDS = (
    "check",
    "rule",
    "path",
    "log",
    "sources",
    "verify",
    "report",
    "merge",
    "init",
    "agent-hook",
    "server",
)


def run_command() -> int:
    """The installed command, which may tune the process because it has it to itself."""
    # A run makes many objects and next to no cycles, so most collections would find nothing.
    gc.set_threshold(100_000)
    if sys.stdout is not None and isinstance(sys.stdout.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED, a write that a full disk cuts short would raise no error.
        sys.stdout = open(sys.stdout.fileno(), "w", closefd=False)  # noqa: SIM115
    status = main()
    try:
        print(end="", flush=True)
    except OSError:
        # `main` has reported this failure. Python would meet it again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.freeze()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    command = arguments.pop(0) if arguments and arguments[0] in COMMANDS else "check"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe has the locale's encoding, which on Windows can't hold most file names.
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    try:
        if sys.stdout is None:
            raise OSError("standard output is closed")
        module = f"research_lint.lint.cli.{command.replace('-', '_')}"
        __import__(module)
        try:
            status: int = sys.modules[module].main(arguments)
        except SystemExit as done:  # As after `--help`, whose text has yet to be flushed.
            status = int(done.code or 0)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except Exception as error:
        complain_of(error)
        return 2
    return status


def complain_of(error: Exception) -> None:
    from research_lint.lint.core.terminal import complain

    if os.environ.get("RESEARCH_LINT_DEBUG"):
        raise error
    complain(explain(error))
