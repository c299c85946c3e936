"""`research-lint agent-hook`: answer one Claude Code hook event on standard input."""

import sys

_FAILED_WITHOUT_BLOCKING = 1


def main(argv: list[str]) -> int:
    # Status 2 blocks the agent, so no failure may reach the usual boundary, not even an import's.
    try:
        if argv:
            _read_options(argv)
        from research_lint.lint.agent.event import read_event
        from research_lint.lint.agent.hook import answer
        from research_lint.lint.cli.registry import REGISTRY

        return answer(REGISTRY, read_event(sys.stdin.buffer.read()))
    except Exception as error:
        from research_lint.lint.cli.main import complain_of

        complain_of(error)
        return _FAILED_WITHOUT_BLOCKING


def _read_options(argv: list[str]) -> None:
    from research_lint.lint.cli.parser import Parser

    Parser(
        "agent-hook",
        "Answer one Claude Code hook event on standard input. See docs/agents.md.",
        "exit status: 0 to go on, 2 to hand standard error to the agent, 1 if the hook failed",
    ).parse_args(argv)
