"""Measures V6 on real repositories, against an oracle that shares no code with it.

Usage: python benchmarks/moved_lines.py [--notes FOLDER/] CLONE...
       python benchmarks/moved_lines.py --speed CLONE

The oracle asks `git blame` for each reference's commit, and `git show` for the cited lines then
and now. `--speed` times 1,000 references, in 100 notes that were added over the whole history.
Each run works in a temporary clone.

The figures in docs/line-references.md are from these GitHub repositories, by `--notes`:

  thoughts/  apache/struts, K-Mistele/mcplatform, axel-nyman/balance-backend, FaabB/auto-battle-1,
             dimakrest/trading-analyst
  docs/      fagemx/edda
  doc/       sozu-proxy/sozu, AdamWhitehurst/bevy-lightyear-template
"""

import argparse
import json
import posixpath
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

COMMAND = str(Path(sys.executable).with_name("research-lint"))
REFERENCE = re.compile(
    r"(?<![^\s`(*|])([\w./-]+\.[A-Za-z]\w*)(?::|#L)"
    r"(\d+(?:[-–]L?\d+)?(?:, ?\d+(?:[-–]\d+)?)*)(?=[`)]|\.?(?:\s|$))"
)
Cited = list[list[str]]


@cache
def git(root: str, *arguments: str) -> str:
    done = subprocess.run(
        ["git", "-c", "core.quotePath=off", *arguments], cwd=root, capture_output=True
    )
    return done.stdout.decode(errors="replace")


def verify(root: str, *options: str) -> list[dict[str, Any]]:
    command = [COMMAND, "verify", "--offline", "--select=V6", "--format=json", *options]
    return json.loads(subprocess.run(command, cwd=root, stdout=subprocess.PIPE).stdout)[
        "violations"
    ]


def references(root: str, note: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Those outside fences and the labels of links."""
    is_code = False
    for number, line in enumerate(Path(root, note).read_text().split("\n"), 1):
        is_code ^= line.lstrip().startswith("```")
        line = re.sub(r"\[[^][]*\](?=\()", lambda label: " " * len(label[0]), line)
        yield from ((number, found) for found in REFERENCE.finditer(line) if not is_code)


def resolve(root: str, commit: str, note: str, written: str) -> str | None:
    files = git(root, "ls-tree", "-r", "--name-only", commit).split("\n")
    for path in (written, posixpath.join(posixpath.dirname(note), written)):
        if posixpath.normpath(path) in files:
            return posixpath.normpath(path)
    ends = [path for path in files if path.endswith(f"/{written}")]
    return ends[0] if len(ends) == 1 else None


def cited(root: str, commit: str, path: str | None, numbers: str) -> Cited | None:
    lines = git(root, "show", f"{commit}:{path}").removesuffix("\n").split("\n") if path else []
    ranges = [[int(n) for n in re.findall(r"\d+", part)] for part in numbers.split(",")]
    blocks = [[line.strip() for line in lines[r[0] - 1 : r[-1]]] for r in ranges]
    return blocks if all(blocks) else None


def is_same(then: Cited | None, now: Cited | None) -> bool:
    """A range may have run past the end of the file when it was written."""
    return bool(then and now) and all(b[: len(a)] == a for a, b in zip(then, now, strict=True))


def measure(root: str, glob: str) -> Counter[str]:
    counts = Counter[str]()
    head = git(root, "rev-parse", "HEAD").strip()
    reported = {(v["path"], v["line"], v["column"]): v for v in verify(root, "--notes", glob)}
    notes = git(root, "ls-files", f":(glob)**/{glob}**/*.md").splitlines()
    to_be_fixed = []
    for note in notes:
        on_line = Counter[int]()
        for number, found in references(root, note):
            index = on_line[number]
            on_line[number] += 1
            blame = git(root, "blame", "-w", "--porcelain", "--", note)
            commit = re.search(rf"(?m)^(\w{{40}}) \d+ {number}\b", blame)[1]
            written, numbers = found.groups()
            path = resolve(root, commit, note, written)
            if not (then := cited(root, commit, path, numbers)):
                counts["not judged"] += 1
                continue
            before = cited(root, f"{commit}^", resolve(root, f"{commit}^", note, written), numbers)
            is_there = bool(git(root, "ls-tree", head, "--", path))
            now = cited(
                root, head, path if is_there else resolve(root, head, note, written), numbers
            )
            state = "true" if is_same(then, now) or is_same(before, now) else "stale"
            violation = reported.get((note, number, found.start() + 1))
            counts.update([state, f"{state} reported"] if violation else [state])
            if bool(violation) != (state == "stale"):
                print(f"  {note}:{number}: {found[0]} is {state}", file=sys.stderr)
            if violation and violation["fix"]:
                to_be_fixed.append((note, number, index, then, violation["message"]))
    verify(root, "--notes", glob, "--fix", "--unsafe-fixes")
    for note, number, index, then, message in to_be_fixed:
        written, numbers = [found for n, found in references(root, note) if n == number][
            index
        ].groups()
        path = re.search(r"now at `(.*?):", message)[1]
        is_named = resolve(root, head, note, written) == path or path.endswith(f"/{written}")
        is_right = is_named and is_same(then, cited(root, head, path, numbers))
        counts.update(["fixes", "right fixes"] if is_right else ["fixes"])
    left = verify(root, "--notes", glob)
    counts["fixable after the fix"] = sum(bool(violation["fix"]) for violation in left)
    return counts


def add_notes(root: str) -> None:
    """Add a note on a branch from each hundredth of the history, and merge those branches."""
    choose, stream = random.Random(1), []
    commits = git(root, "rev-list", "--first-parent", "--reverse", "HEAD").split()
    for number in range(100):
        commit = commits[(number + 1) * len(commits) // 101]
        listed = re.findall(
            r"100644 blob \w+ +(\d+)\t([\w/.-]+)\n", git(root, "ls-tree", "-rl", commit)
        )
        files = [path for size, path in listed if 4_000 < int(size) < 200_000]
        text = "".join(
            f"- Claim {n}: `{choose.choice(files)}:{(a := choose.randint(20, 50))}-{a + 3}`\n"
            for n in range(10)
        )
        note = f"M 100644 inline notes/{number}.md\ndata {len(text)}\n{text}\n"
        stream.append((commit, note))
    start = "commit refs/heads/{}\ncommitter A <a@example.com> 1700000000 +0000\ndata 0\n"
    script = "".join(
        f"{start.format(f'n{n}')}from {c}\n{note}" for n, (c, note) in enumerate(stream)
    )
    script += f"{start.format('notes')}from {commits[-1]}\n"
    script += "".join(f"merge refs/heads/n{n}\n" for n in range(100))
    script += "".join(note for _, note in stream)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=script.encode(), check=True)
    git(root, "switch", "notes")


def time_it(root: str) -> None:
    add_notes(root)
    for options in ([], ["--fix"]):
        cpu, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        left = len(verify(root, "--notes", "notes/", "notes", *options))
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
        print(
            f"{options}: {time.perf_counter() - start:.1f} s, {cpu:.1f} s of CPU, {left} reported"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--notes", default="thoughts/", help="a folder's name, ending in /")
    parser.add_argument("--speed", action="store_true")
    options, total = parser.parse_args(), Counter[str]()
    for clone in options.clones:
        with tempfile.TemporaryDirectory() as root:
            subprocess.run(["git", "clone", "--quiet", "--shared", clone, root], check=True)
            if options.speed:
                time_it(root)
            else:
                total.update(counts := measure(root, options.notes))
                print(clone, dict(sorted(counts.items())), flush=True)
    if total:
        print("In all", dict(sorted(total.items())))


if __name__ == "__main__":
    main()
