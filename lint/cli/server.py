"""`research-lint server`: the language server, on standard input and output."""

import sys
from importlib.util import find_spec

from research_lint.lint.cli.parser import Parser
from research_lint.lint.cli.registry import REGISTRY
from research_lint.lint.core.errors import UsageError


def main(argv: list[str]) -> int:
    parser = Parser("server", "Run the language server. See docs/editors.md.")
    parser.add_argument(
        "--stdio", action="store_true", help="changes nothing: some editors always pass it"
    )
    parser.parse_args(argv)
    if find_spec("pygls") is None:
        raise UsageError(
            "the language server needs the `lsp` extra. "
            'In a clone of research-lint, run: pip install ".[lsp]"'
        )
    from research_lint.lint.lsp.server import create_server

    # pygls closes its stream as it exits, and ours has yet to be flushed.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        create_server(REGISTRY).start_io(stdout=output)
    return 0
