"""Times each feature through its interface, at one size and at ten times that size."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import corpus
from timing import COMMAND, git, header, measure, row, wait_until_cacheable

Call = tuple[list[str], str]
"""The command, and its standard input."""

RNG = random.Random(4)


def lint(*arguments: str, stdin: str = "") -> Call:
    return [COMMAND, *arguments], stdin


def files(*arguments: str, step: int = 1) -> Callable[[Path, int], Call]:
    def prepare(root: Path, size: int) -> Call:
        corpus.write_corpus(root, size // 2, step=step)
        return lint(*arguments)

    return prepare


def cached(root: Path, size: int) -> Call:
    corpus.write_corpus(root, size // 2)
    wait_until_cacheable()
    measure([COMMAND], root)
    return lint()


def commit_of_ten(root: Path, size: int, folder: str) -> list[str]:
    """In the folder `.`, the ten replace notes, so every note is searched for links to them."""
    corpus.write_corpus(root, size // 2)
    commit_all(root)
    corpus.write_corpus(root / folder, 5, seed=9)
    git(root, "add", "--all")
    return [
        f"{folder}/{kind}/{name}.md"
        for n in range(5)
        for kind, name in (("logs", f"log-{n}"), ("branches", f"{n:02}-branch"))
    ]


def hook(folder: str) -> Callable[[Path, int], Call]:
    return lambda root, size: lint("--pre-commit", *commit_of_ten(root, size, folder))


def changed_since(root: Path, size: int) -> Call:
    commit_of_ten(root, size, "new")
    return lint("--changed-since", "HEAD")


def long_log(*arguments: str, stdin: str = "") -> Callable[[Path, int], Call]:
    def prepare(root: Path, size: int) -> Call:
        corpus.write(root / "a.md", corpus.log(RNG, "a", size, step=2))
        return lint(*arguments, stdin=stdin)

    return prepare


def long_branch(root: Path, size: int) -> Call:
    text = corpus.branch(RNG, "a", size).replace("][S", ", S").replace("**Quote:**", "Quote:")
    corpus.write(root / "a.md", text)
    return lint("--fix")


def sections(root: Path, size: int) -> Call:
    folders = [f"research/sections/{n // 100}_{n % 100:02}_Part {n}" for n in range(size)]
    for folder in folders:
        corpus.write(root / folder / "summary.md", "[Home](../../../README.md)\n")
        corpus.write(root / folder / "sources.md", "Sources\n")
    corpus.write(root / "README.md", "".join(f"- [a](<{f}/summary.md>)\n" for f in folders))
    git(root, "add", "--all")
    return lint("--fix")


def long_line(unit: str) -> Callable[[Path, int], Call]:
    """The line stands in a finding, its quote, its Sources line, a conflict, a source and a log."""

    def prepare(root: Path, size: int) -> Call:
        line = unit * (size * 1000 // len(unit))
        text = corpus.branch(RNG, "a", 5)
        for number, place in enumerate(
            (
                "\n**Quote",
                "**Quote:** ",
                "**Sources:** ",
                "## Conflicts\n\n",
                "**S1** ",
                "supported: ",
            )
        ):
            corpus.write(root / f"{number}.md", text.replace(place, place + line, 1))
        log = corpus.log(RNG, "a", 3)
        corpus.write(
            root / "a.md", log.replace("| 1 | ", f"| 1 | {line}").replace("**Answer:**", line, 1)
        )
        return lint("--fix", "--unsafe-fixes")

    return prepare


def agent_hook(root: Path, size: int) -> Call:
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": "1",
        "cwd": str(root),
        "tool_name": "Write",
        "tool_input": {"file_path": str(root / "a.md")},
    }
    corpus.write(root / "a.md", corpus.log(RNG, "a", size))
    return lint("agent-hook", stdin=json.dumps(event))


def commit_all(root: Path) -> None:
    git(root, "add", "--all")
    git(root, "commit", "--message", "Notes")


def interfaces(
    name: str, size: int, write: Callable[[Path, int], None], file: str
) -> list[tuple[str, int, Callable[[Path, int], Call]]]:
    """The command on all the files, and the hook and the server on a change to `file`."""

    def command(root: Path, size: int) -> Call:
        write(root, size)
        return lint("--no-cache")

    def hook(root: Path, size: int) -> Call:
        write(root, size)
        commit_all(root)
        (root / file).write_text((root / file).read_text().replace("The ", "One ", 2))
        git(root, "add", "--all")
        return lint("--pre-commit", file)

    def server(root: Path, size: int) -> Call:
        write(root, size)
        return [sys.executable, __file__, "--open-in-server", file], ""

    return [(f"{name}: {prepare.__name__}", size, prepare) for prepare in (command, hook, server)]


def write_log(root: Path, size: int) -> None:
    corpus.write(root / "a.md", corpus.log(RNG, "a", size))


def on_topic(*arguments: str) -> Callable[[Path, int], Call]:
    def prepare(root: Path, size: int) -> Call:
        corpus.write_topic(root, size)
        return lint(*arguments)

    return prepare


def merge(root: Path, size: int) -> Call:
    base = corpus.log(RNG, "a", size)
    for name in ("base", "ours", "theirs"):
        entry = f"\n### Q{size + 1}\n\n**Prompt:**\n\n{name}?\n\n**Answer:**\n\nYes.\n\n---\n"
        corpus.write(root / name, base if name == "base" else base + entry)
    return lint("merge", "--driver", "base", "ours", "theirs", "a.md")


def open_in_server(file: Path) -> None:
    """Start the language server, open `file`, and wait for its diagnostics."""
    opened = {
        "uri": file.resolve().as_uri(),
        "languageId": "markdown",
        "version": 1,
        "text": file.read_text(),
    }
    messages = [
        {
            "id": 1,
            "method": "initialize",
            "params": {"processId": None, "rootUri": None, "capabilities": {}},
        },
        {"method": "initialized", "params": {}},
        {"method": "textDocument/didOpen", "params": {"textDocument": opened}},
    ]
    with subprocess.Popen(
        [COMMAND, "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as lsp:
        assert lsp.stdin and lsp.stdout
        for message in messages:
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            lsp.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        lsp.stdin.flush()
        seen = b""
        while b"publishDiagnostics" not in seen:
            seen = seen[-30:] + os.read(lsp.stdout.fileno(), 1 << 20)
        lsp.kill()


FEATURES: list[tuple[str, int, Callable[[Path, int], Call]]] = [
    ("Check, files", 2000, files("--no-cache")),
    ("Check with the cache, files", 2000, cached),
    ("`--fix`, files, every log misnumbered", 2000, files("--fix", step=2)),
    ("`--write-baseline`, files", 2000, files("--write-baseline", "old.jsonl", step=2)),
    ("The hook on 10 new notes, files", 2000, hook("new")),
    ("The hook on 10 notes that lose headings, files", 2000, hook(".")),
    ("`--changed-since` with 10 new notes, files", 2000, changed_since),
    *interfaces("A log's entries", 500, write_log, "a.md"),
    *interfaces("A topic's branch files", 20, corpus.write_topic, corpus.PLAN),
    *interfaces("Notes with a template", 200, corpus.write_templated_notes, "records/1.md"),
    ("`--fix` one log, entries", 500, long_log("--fix")),
    ("`--fix` one branch file, findings", 70, long_branch),
    ("`--fix` with links, sections to move", 200, sections),
    ("`--fix`, kB of brackets on a line", 25, long_line("[(")),
    ("`--fix`, kB of quotation marks on a line", 25, long_line('" "')),
    ("`log`, entries", 500, long_log("log", "a.md", stdin="PROMPT Why?\nANSWER So.")),
    ("`merge`, entries", 500, merge),
    ("Agent hook, entries", 500, agent_hook),
    ("`sources`, branch files", 20, on_topic("sources", corpus.TOPIC)),
    ("`verify --offline`, branch files", 20, on_topic("verify", "--offline")),
    ("`report` as HTML, branch files", 20, on_topic("report", "--format", "html")),
    ("`init --diff`, files", 2000, files("init", "--diff")),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="words in a feature's name")
    parser.add_argument("--open-in-server", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.open_in_server:
        open_in_server(options.open_in_server)
        return
    header("Work, and what is counted", "Size", "Time", "At 10 times", "Growth", "Peak memory")
    for name, size, prepare in FEATURES:
        if options.only not in name:
            continue
        costs = []
        for factor in (1, 10):
            with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as cache:
                os.environ["RESEARCH_LINT_CACHE_DIR"] = cache
                git(Path(root), "init")
                command, stdin = prepare(Path(root), size * factor)
                costs.append(measure(command, Path(root), stdin))
        usual, large = costs
        times = (
            f"{usual.seconds:.2f} s",
            f"{large.seconds:.2f} s",
            f"{large.seconds / usual.seconds:.1f}",
        )
        row(name, f"{size:,}", *times, f"{large.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
