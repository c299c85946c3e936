"""What the tests share: sample files, trees from dicts, git, and the installed command."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
COMMAND = str(Path(sysconfig.get_path("scripts"), "research-lint"))

LOG_PATH = "notes/auth.md"
BRANCH_PATH = ".craft/research/http-caching/01-validators.md"
LOG = (REPOSITORY / "examples/clean" / LOG_PATH).read_text()
BRANCH = (REPOSITORY / "examples/clean" / BRANCH_PATH).read_text()


def swap(text, old, new):
    """Replace the first `old`, which must be there."""
    assert old in text, f"{old!r} is not in the text"
    return text.replace(old, new, 1)


def section(name, root=".research/sections"):
    return {f"{root}/{name}/research.md": "Notes.\n", f"{root}/{name}/sources.md": "Sources.\n"}


def write_tree(root, files):
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def read_tree(root):
    """Each file's bytes, and None for each empty folder."""
    tree = {}
    for folder, folders, files in os.walk(root):
        relative = Path(folder).relative_to(root)
        if not folders and not files and relative.parts:
            tree[relative.as_posix()] = None
        folders[:] = [name for name in folders if name != ".git"]
        tree |= {(relative / name).as_posix(): Path(folder, name).read_bytes() for name in files}
    return tree


def run(*arguments, cwd=None, stdin=b"", env=None):
    """Run the installed command. `stdout` and `stderr` are text, with their line ends kept."""
    done = subprocess.run(
        [COMMAND, *map(str, arguments)],
        cwd=cwd,
        input=stdin if isinstance(stdin, bytes) else stdin.encode(),
        capture_output=True,
        env=os.environ | (env or {}),
    )
    done.stdout, done.stderr = (s.decode(errors="replace") for s in (done.stdout, done.stderr))
    assert "Traceback" not in done.stderr, done.stderr
    assert "This is a bug" not in done.stderr, done.stderr
    return done


def found(*arguments, **options):
    """The rule and path of each violation that the installed command reports."""
    done = run("--format", "json", *arguments, **options)
    assert done.returncode in (0, 1), done.stderr
    return [(v["rule"], v["path"]) for v in json.loads(done.stdout)["violations"]]


def git(*arguments, cwd=None, check=True):
    return subprocess.run(
        ["git", *map(str, arguments)], cwd=cwd, capture_output=True, text=True, check=check
    )


def commit_all(message="Add notes", cwd=None):
    git("add", "--all", cwd=cwd)
    git("commit", "--quiet", "--no-verify", "--allow-empty", "--message", message, cwd=cwd)
