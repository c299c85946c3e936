"""Notes written from plain data, and real git branches to merge."""

from typing import NamedTuple

from support import BRANCH, COMMAND, commit_all, git, write_tree
from support.strategies import log_of

MARK = "**INSUFFICIENT_EVIDENCE** - thin."


class Finding(NamedTuple):
    name: str
    pages: tuple[str, ...]
    is_marked: bool = False


def log_with(exchanges, sources=()):
    rows = "".join(f"| {n} | `{source}` |\n" for n, source in enumerate(sources, 3))
    return log_of(exchanges).replace("login.md` |\n", f"login.md` |\n{rows}", 1)


def branch_with(findings, conflicts=()):
    """A valid branch file. A conflict is a name and two pages. Pages get IDs as they come."""
    claims = {}
    for number, finding in enumerate(findings, 1):
        for page in finding.pages:
            claims.setdefault(page, []).append(f"Finding {number}")
    for number, (_, *pages) in enumerate(conflicts, 1):
        name = f"Conflict {number}" if len(conflicts) > 1 else "Conflict"
        for letter, page in zip("AB", pages, strict=True):
            claims.setdefault(page, []).append(f"{name} (Position {letter})")
    ids = {page: f"[S{n}]" for n, page in enumerate(claims, 1)}
    head = BRANCH.partition("### Finding 1")[0]
    for old, new in (
        ("consulted: 6", f"consulted: {len(ids) + 2}"),
        ("cited: 4", f"cited: {len(ids)}"),
        ("found: 1", f"found: {len(conflicts)}"),
        ("count: 1", f"count: {sum(finding.is_marked for finding in findings)}"),
    ):
        head = head.replace(old, new)
    body = "".join(
        f"### Finding {n}: About {name}\nAs Finding {n} says of {name}, see {ids[pages[0]]}.  \n"
        f'**Quote:** "On {name}, Finding 2 and [S2] stay."\n'
        f"**Sources:** {''.join(map(ids.get, pages))}\n{f'{MARK}{chr(10)}' * is_marked}\n"
        for n, (name, pages, is_marked) in enumerate(findings, 1)
    )
    stated = "".join(
        f'- [Position A: "Yes to {name}."] vs [Position B: "No to {name}."]\n'
        f"  Sources: A = {ids[a]}, B = {ids[b]}\n"
        for name, a, b in conflicts
    )
    listed = "".join(
        f"- **{ids[page][1:-1]}** [Page {page}](https://example.com/{page}) - docs"
        f" - Claims supported: {', '.join(named)}\n"
        for page, named in claims.items()
    )
    stated = stated or "No conflicts detected across sources.\n"
    return f"{head}{body}## Conflicts\n\n{stated}\n## Sources\n\n{listed}"


def install_driver():
    write_tree(".", {".git/info/attributes": "*.md merge=research-lint\n"})
    git("config", "merge.research-lint.driver", f'"{COMMAND}" merge --driver %O %A %B %P')


def diverge(base, ours, *theirs, before_commit=lambda: None):
    """`main` gets `ours`, and the branch `other` a commit for each of `theirs`."""

    def commit(files, message):
        write_tree(".", files)
        before_commit()
        commit_all(message)

    commit(base, "Base")
    git("checkout", "-b", "other")
    for files in theirs:
        commit(files, "Theirs")
    git("checkout", "main")
    commit(ours, "Ours")
