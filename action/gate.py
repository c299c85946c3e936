"""The Action's second step: finds what the event changed, fetches its history, and checks it."""

import json
import os
import shlex
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from research_lint.lint.cli import main as cli
from research_lint.lint.core.errors import UsageError
from research_lint.lint.project import git
from research_lint.lint.reports.github import command

# Tried in order until the base is an ancestor of HEAD. The first is enough for a pull request's
# merge commit, and the second for most pushes. If the base is no ancestor, the whole history is
# needed: a shallow clone can lack the nearest merge base and give an older one.
_DEEPENINGS = ("--deepen=1", "--deepen=100", "--unshallow")


def main() -> int:
    try:
        _trust_the_workspace()
        os.chdir(_input("working-directory") or ".")
        options, verify = _options(), _choice("verify", "true", "false", "offline")
        base = _base()
        paths = [line.strip() for line in _input("paths").split("\n") if line.strip()]

        def run(subcommand: str, *more: str) -> int:
            return cli.main([subcommand, *options, "--no-cache", *more, "--", *paths])

        print(f"Checking what changed since {base}." if base else "Checking every file.")
        gate = ["--format=github", *([f"--changed-since={base}"] if base else [])]
        status = run("check", *gate)
        if status in (0, 1) and (sarif := _input("sarif-file")):
            # Report on every file, because code scanning closes each alert that is left out.
            Path(sarif).parent.mkdir(parents=True, exist_ok=True)
            with open(sarif, "w", encoding="utf-8") as stream, redirect_stdout(stream):
                if (sarif_status := run("check", "--format=sarif")) not in (0, 1):
                    return sarif_status
        if status in (0, 1) and verify != "false":
            _fetch_all_history()
            network = ["--offline"] if verify == "offline" else []
            status = max(status, run("verify", *gate, *network))
    except (UsageError, OSError) as error:
        print(command("error", str(error), title="research-lint"))
        return 2
    return status


def _trust_the_workspace() -> None:
    """Mark the job's checkouts as safe for git, in this process only.

    In a `container:` job they belong to another user, and git refuses them ("dubious ownership").
    Before 2.38, git reads `safe.directory` only from the system and global files, so this makes a
    global file that includes the usual ones.
    """
    home = Path(os.path.expanduser("~"))
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git/config")
    chosen = os.environ.get("GIT_CONFIG_GLOBAL")
    included = [chosen] if chosen else [usual, home / ".gitconfig"]
    settings = [("include.path", os.path.abspath(path)) for path in included]
    for folder, folders, files in os.walk(os.path.realpath(os.environ["GITHUB_WORKSPACE"])):
        if ".git" in (*folders, *files):
            settings.append(("safe.directory", Path(folder).as_posix()))
            folders[:] = [name for name in folders if name != ".git"]
    temporary = tempfile.mkdtemp(prefix="research-lint-", dir=os.environ["RUNNER_TEMP"])
    file = os.path.join(temporary, "gitconfig")
    for key, value in settings:
        git.run(temporary, "config", "--file", file, "--add", key, value)
    os.environ["GIT_CONFIG_GLOBAL"] = file


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def _choice(name: str, *choices: str) -> str:
    value = _input(name).lower() or "false"
    if value not in choices:
        raise UsageError(f"the input `{name}` is `{value}`: expected {' or '.join(choices)}")
    return value


def _options() -> list[str]:
    try:
        return shlex.split(_input("args"))
    except ValueError as error:
        raise UsageError(f"can't split the input `args`: {str(error).lower()}") from error


def _base() -> str | None:
    """The commit to compare with, fetched. None if every file is to be checked."""
    ref = _input("changed-since")
    if _choice("all-files", "true", "false") == "true":
        if ref:
            raise UsageError("the input `all-files` can't be combined with `changed-since`")
        return None
    if ref:
        return _fetched(ref)
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if "pull_request" in event:
        return _pull_request_base(event["pull_request"])
    if "merge_group" in event:
        return _fetched(event["merge_group"]["base_sha"])
    return _push_base(event) if os.environ["GITHUB_EVENT_NAME"] == "push" else None


def _pull_request_base(pull_request: dict[str, Any]) -> str:
    head = pull_request["head"]["sha"]
    # The commit's own text names its parents even where a shallow clone lacks them.
    header = _git("cat-file", "commit", "HEAD").partition("\n\n")[0].split("\n")
    parents = [line.split()[1] for line in header if line.startswith("parent ")]
    if parents[1:] == [head]:
        # HEAD is GitHub's trial merge. The event's base can be older than its first parent, and
        # comparing with that would count other people's commits as part of the pull request.
        return _fetched(parents[0])
    base = _fetched(pull_request["base"]["sha"])
    if not _is_in_checkout(head):
        raise UsageError(
            f"the checkout doesn't hold the pull request's last commit, {head}. "
            "Run on `pull_request`, and leave `ref` out of actions/checkout"
        )
    return base


def _push_base(event: dict[str, Any]) -> str | None:
    default_branch = event["repository"]["default_branch"]
    if event["ref"] != f"refs/heads/{default_branch}":
        # Check the whole branch, or a second push would turn a failing branch green.
        return _fetched(f"origin/{default_branch}")
    is_new_history = event.get("forced") or not event["before"].strip("0")
    return None if is_new_history else _fetched(event["before"])


def _fetched(ref: str) -> str:
    """The commit that `ref` names, with enough history to find its merge base with HEAD."""
    head = _commit("HEAD")
    try:
        for deepening in _DEEPENINGS:
            if git.is_shallow(os.getcwd()) and not _is_in_checkout(ref):
                _fetch(head, deepening)
        try:
            return _commit(ref)
        except git.GitError:
            _fetch(ref.removeprefix("origin/"))
            return _commit("FETCH_HEAD")
    except git.GitError as error:
        raise UsageError(
            f"can't get the history back to `{ref}`: {error}. "
            "If it exists, give actions/checkout `fetch-depth: 0`"
        ) from error


def _fetch_all_history() -> None:
    """Line references are compared with the commits that wrote them, however old those are."""
    try:
        if git.is_shallow(os.getcwd()):
            _fetch(_commit("HEAD"), "--unshallow")
    except git.GitError as error:
        raise UsageError(
            f"can't get the history that `verify` needs: {error}. "
            "Give actions/checkout `fetch-depth: 0`"
        ) from error


def _fetch(ref: str, *options: str) -> None:
    _git("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *options, "--", "origin", ref)


def _commit(ref: str) -> str:
    return _git("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")


def _is_in_checkout(ref: str) -> bool:
    try:
        _git("merge-base", "--is-ancestor", _commit(ref), "HEAD")
    except git.GitError:
        return False
    return True


def _git(*arguments: str) -> str:
    return git.run(os.getcwd(), *arguments).strip()


if __name__ == "__main__":
    sys.exit(main())
