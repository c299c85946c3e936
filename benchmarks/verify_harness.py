"""What the `verify` benchmarks share: a server on loopback, and a run of the installed command."""

import json
import subprocess
import sysconfig
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit


class Cited(NamedTuple):
    quote: str
    url: str
    named_url: str = ""
    """A second source, which the Quote line names as the one that has the words."""


class Outcome(NamedTuple):
    counts: dict[str, int]
    violations: dict[int, list[dict[str, str]]]
    """By the index of each quote that has any."""
    seconds: float


def serve(address: str, handler: Callable[..., BaseHTTPRequestHandler]) -> str:
    """Serve until this process ends, and return the base URL."""
    server = ThreadingHTTPServer((address, 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://{address}:{server.server_port}"


def verify(quotes: Sequence[Cited]) -> Outcome:
    """Each quote gets a branch file of its own, so that an odd one can't hide another."""
    hosts = {urlsplit(cited.url).hostname for cited in quotes}
    command = [str(Path(sysconfig.get_path("scripts"), "research-lint")), "verify", "--no-cache"]
    options = ["--format=json", *(f"--allow-host={host}" for host in hosts)]
    with tempfile.TemporaryDirectory() as project:
        _write_branches(Path(project, ".craft/research/topic"), quotes)
        started = time.perf_counter()
        done = subprocess.run([*command, *options], cwd=project, stdout=subprocess.PIPE)
        seconds = time.perf_counter() - started
    report = json.loads(done.stdout)
    violations: dict[int, list[dict[str, str]]] = {}
    for violation in report["violations"]:
        violations.setdefault(int(Path(violation["path"]).parent.name), []).append(violation)
    return Outcome(report["quotes"], violations, seconds)


def _write_branches(topic: Path, quotes: Iterable[Cited]) -> None:
    for number, (quote, url, named_url) in enumerate(quotes):
        named = "[S2]" if named_url else ""
        sources = "".join(
            f"- **S{n}** [Page]({source}) - docs - Claims supported: Finding 1\n"
            for n, source in enumerate(filter(None, (url, named_url)), 1)
        )
        (folder := topic / f"{number:04}").mkdir(parents=True)
        (folder / "01-branch.md").write_text(
            f'## Findings\n\n### Finding 1: A claim\n**Quote:** "{quote}" {named}\n'
            f"**Sources:** [S1]{named}\n\n## Sources\n\n{sources}",
            encoding="utf-8",
        )
