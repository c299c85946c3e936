"""`research-lint agent-hook`: answer one hook event of a coding agent, from standard input."""

import sys


def main(argv: list[str]) -> int:
    # Copilot CLI denies a write if the hook exits with anything but 0. So no failure may reach the
    # usual error boundary, not even an import's.
    adapter = None
    try:
        if argv:
            _read_options(argv)
        data = sys.stdin.buffer.read()
        from research_lint.lint.agent.adapters import read_event

        event, adapter = read_event(data)
        if not event.may_concern_research():
            return 0
        from research_lint.lint.agent.hook import answer
        from research_lint.lint.cli.registry import REGISTRY

        reply = answer(REGISTRY, event)
        status: int = adapter.send(event, reply) if reply else 0
    except Exception as error:
        from research_lint.lint.cli.main import complain_of
        from research_lint.lint.core.errors import explain

        complain_of(error)
        if adapter:
            adapter.send_failure(f"research-lint could not check the research: {explain(error)}")
        return 0
    return status


def _read_options(argv: list[str]) -> None:
    from research_lint.lint.cli.parser import Parser

    Parser(
        "agent-hook",
        "Answer one hook event of Claude Code, Copilot CLI or Codex, from standard input.",
        "exit status: 2 if it blocks Claude Code or Codex, else 0, even if the hook failed",
    ).parse_args(argv)
