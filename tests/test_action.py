"""Runs the steps of action.yml on clones made as actions/checkout makes them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support import COMMAND, LOG, REPOSITORY, commit_all, git, read_tree, section, swap, write_tree
from support.workflow_commands import commands

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
SECTIONS = ".research/sections"
BAD_LOG = swap(LOG, "### Q2", "### Q3")
OLD = [("R3", f"{SECTIONS}/3-1-old/research.md"), ("L6", "old/auth.md")]
NEW = [("L6", "new/auth.md")]

CHANGES = {
    "adds a violation": (lambda: write_tree(".", {"new/auth.md": BAD_LOG}), NEW),
    "only deletes sources.md": (
        lambda: git("rm", f"{SECTIONS}/01-1-intro/sources.md"),
        [("R6", f"{SECTIONS}/01-1-intro/research.md")],
    ),
    "renames a section badly": (
        lambda: git("mv", f"{SECTIONS}/01-1-intro", f"{SECTIONS}/01-01-intro"),
        [("R4", f"{SECTIONS}/01-01-intro/research.md")],
    ),
    "renames a section well": (
        lambda: git("mv", f"{SECTIONS}/3-1-old", f"{SECTIONS}/03-1-old"),
        [],
    ),
    "is clean": (lambda: write_tree(".", section("02-1-more") | {"new/auth.md": LOG}), []),
}

both_depths = pytest.mark.parametrize("shallow", [False, True], ids=["full", "shallow"])


def commit(ref="HEAD"):
    return git("rev-parse", ref).stdout.strip()


@pytest.fixture(autouse=True)
def origin(repository):
    """The hosted repository, whose main branch has old violations."""
    commit_all("Start")
    write_tree(".", section("01-1-intro") | section("3-1-old") | {"old/auth.md": BAD_LOG})
    commit_all("Drift")


def propose(change):
    """Commit a change on the branch `topic`, under a later commit. Returns where it forked."""
    fork = commit()
    git("switch", "--quiet", "--create", "topic")
    CHANGES[change][0]()
    commit_all(change)
    commit_all("Follow up")
    git("switch", "--quiet", "main")
    return fork


def advance_main():
    """Someone else's violation, which no change of ours may be blamed for."""
    write_tree(".", {"theirs/auth.md": BAD_LOG})
    commit_all("Drift more")


def merge(ref):
    git("switch", "--quiet", "--detach", "main")
    git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
    git("update-ref", ref, "HEAD")
    git("switch", "--quiet", "main")
    return ref


def pull_request(change):
    fork = propose(change)
    advance_main()
    event = {"pull_request": {"base": {"sha": fork}, "head": {"sha": commit("topic")}}}
    return "pull_request", event, merge("refs/pull/1/merge")


def merge_group(change):
    propose(change)
    advance_main()
    event = {"merge_group": {"base_sha": commit()}}
    return "merge_group", event, merge("refs/heads/gh-readonly-queue/main/pr-1")


def push(ref, before, **more):
    event = {"ref": ref, "before": before, "repository": {"default_branch": "main"}, **more}
    return "push", event, ref


def push_to_main(change):
    before = propose(change)
    git("merge", "--quiet", "--ff-only", "topic")
    return push("refs/heads/main", before)


def push_to_branch(change):
    propose(change)
    advance_main()
    return push("refs/heads/topic", commit("topic~"))


class Job:
    def __init__(self, name, event, ref, *, shallow=True, folder="."):
        home = Path.cwd().parent
        self.workspace, self.temp = home / "workspace", home / "temp"
        write_tree(self.temp, {"event.json": json.dumps(event)})
        self.variables = {
            "GITHUB_ACTION_PATH": str(REPOSITORY),
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(self.temp / "event.json"),
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "GITHUB_WORKSPACE": str(self.workspace),
            "RUNNER_TEMP": str(self.temp),
        }
        self.pythons = {"python": sys.executable, "install": sys.executable}
        self.checkout = self.workspace / folder
        git("init", "--quiet", self.checkout)
        self.git("remote", "add", "origin", Path.cwd().as_uri())
        history = "--depth=1" if shallow else "+refs/heads/*:refs/remotes/origin/*"
        self.git("fetch", "--quiet", "origin", history, f"+{commit(ref)}:refs/remotes/checkout")
        self.git("switch", "--quiet", "--detach", "refs/remotes/checkout")

    def git(self, *arguments):
        return git(*arguments, cwd=self.checkout).stdout.strip()

    def shell(self, script, variables):
        return subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
            cwd=self.workspace,
            env=os.environ | self.variables | variables,
            capture_output=True,
            text=True,
        )

    def step(self, id, **inputs):
        values = {f"inputs.{name}": spec["default"] for name, spec in ACTION["inputs"].items()}
        values |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
        values |= {f"steps.{id}.outputs.python-path": path for id, path in self.pythons.items()}
        variables = {
            name: re.sub(r"\$\{\{ (\S+) }}", lambda match: values[match[1]], value)
            for name, value in STEPS[id]["env"].items()
        }
        return self.shell(STEPS[id]["run"], variables)

    def annotations(self, **inputs):
        """The rule and file of each, having checked that the exit status agrees."""
        done = self.step("gate", **inputs)
        found = commands(done.stdout)
        assert (done.returncode, done.stderr) == (1 if found else 0, ""), done.stdout
        return [(c.properties["title"].split()[0], c.properties["file"]) for c in found]

    def refusal(self, **inputs):
        done = self.step("gate", **inputs)
        assert (done.returncode, done.stderr) == (2, "")
        (error,) = commands(done.stdout)
        return error.message


@both_depths
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("event", [pull_request, merge_group, push_to_main, push_to_branch])
def test_verdict(event, change, shallow):
    assert Job(*event(change), shallow=shallow).annotations() == CHANGES[change][1]


@both_depths
def test_a_pull_request_whose_own_last_commit_is_checked_out(shallow):
    name, event, _ = pull_request("adds a violation")
    event["pull_request"]["base"]["sha"] = commit("main")
    assert Job(name, event, "topic", shallow=shallow).annotations() == NEW


@both_depths
def test_a_checkout_without_the_pull_request_does_not_pass(shallow):
    _, event, _ = pull_request("adds a violation")
    job = Job("pull_request_target", event, "main", shallow=shallow)
    assert "doesn't hold the pull request's last commit" in job.refusal()


@pytest.mark.parametrize(("shallow", "commits"), [(False, "6"), (True, "3")])
def test_the_checkout_is_only_deepened_and_no_further_than_needed(shallow, commits):
    job = Job(*pull_request("is clean"), shallow=shallow)
    head, files = job.git("rev-parse", "HEAD"), read_tree(job.workspace)
    assert job.annotations() == []
    assert (job.git("rev-parse", "HEAD"), read_tree(job.workspace)) == (head, files)
    assert job.git("rev-list", "--count", "HEAD") == commits
    assert "Checked 1 section, 1 log and 2 notes" in (job.temp / "summary").read_text()


@both_depths
def test_only_a_shallow_clone_needs_its_remote(shallow):
    job = Job(*pull_request("adds a violation"), shallow=shallow)
    job.git("remote", "set-url", "origin", job.temp / "gone")
    if shallow:
        assert "fetch-depth: 0" in job.refusal()
    else:
        assert job.annotations() == NEW


@pytest.mark.parametrize(
    "event",
    [
        push("refs/heads/main", "0" * 40),
        push("refs/heads/main", "1" * 40, forced=True),
        ("schedule", {}, "main"),
    ],
    ids=["first push", "forced push", "schedule"],
)
def test_with_nothing_to_compare_with_every_file_is_checked(event):
    assert Job(*event).annotations() == OLD


@both_depths
@pytest.mark.parametrize("ref", ["main", "origin/main", "v1", "HEAD~2"])
def test_changed_since(ref, shallow):
    git("tag", "v1")
    propose("adds a violation")
    advance_main()
    job = Job("workflow_dispatch", {}, "topic", shallow=shallow)
    assert job.annotations(changed_since=ref) == NEW


def test_inputs():
    write_tree(".", {"a $(b) c/auth.md": BAD_LOG, "-d/auth.md": BAD_LOG})
    commit_all()
    job = Job(*pull_request("is clean"))
    assert job.annotations(all_files="true", args="--ignore 'L6, L7'") == OLD[:1]
    assert job.annotations(all_files="true", working_directory="old") == OLD[1:]
    assert job.annotations(all_files="true", paths="a $(b) c\n\n-d\n") == [
        ("L6", "-d/auth.md"),
        ("L6", "a $(b) c/auth.md"),
    ]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"all_files": "yes"}, "expected true or false"),
        ({"verify": "online"}, "expected true or false or offline"),
        ({"all_files": "true", "changed_since": "main"}, "can't be combined"),
        ({"args": "--select 'L"}, "no closing quotation"),
        ({"changed_since": "--nowhere"}, "can't get the history back to `--nowhere`"),
        ({"working_directory": "nowhere"}, "nowhere"),
    ],
)
def test_a_wrong_input_is_named(inputs, message):
    assert message in Job("schedule", {}, "main").refusal(**inputs)


def test_the_sarif_file_covers_every_file_and_leaves_the_verdict_alone():
    job = Job(*push_to_main("is clean"))
    assert job.annotations(sarif_file="out/notes.sarif") == []
    (run,) = json.loads((job.workspace / "out/notes.sarif").read_text())["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["R3", "L6"]


def test_changed_settings_recheck_the_notes_that_they_govern():
    before = commit()
    write_tree(".", {"old/.research-lint.toml": 'ignore = ["L7"]\n'})
    commit_all()
    assert Job(*push("refs/heads/main", before)).annotations() == OLD[1:]


def test_a_job_summary_that_cannot_be_written_fails_the_step():
    job = Job(*push_to_main("is clean"))
    (job.temp / "summary").mkdir()
    done = job.step("gate")
    assert done.returncode == 2
    assert "can't write the job summary" in done.stderr


@pytest.mark.parametrize("folder", [".", "checked out here"])
def test_a_checkout_of_another_user_as_in_a_container(folder):
    job = Job(*pull_request("adds a violation"), folder=folder)
    # The job's own git settings must stay in force: here they let the fetch read `origin`.
    git("config", "--global", "safe.directory", Path.cwd() / ".git")
    settings = Path(os.environ["GIT_CONFIG_GLOBAL"]).read_text()
    job.variables["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    assert "dubious ownership" in job.shell(f"git -C '{folder}' status", {}).stderr

    assert job.annotations(working_directory=folder) == NEW
    assert Path(os.environ["GIT_CONFIG_GLOBAL"]).read_text() == settings


def test_a_repository_around_the_workspace_is_not_trusted():
    job = Job(*pull_request("is clean"), shallow=False)
    job.variables |= {
        "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1",
        "GITHUB_WORKSPACE": str(job.workspace / "old"),
    }
    assert "dubious ownership" in job.refusal()


@pytest.mark.parametrize("step", ["install", "gate"])
@pytest.mark.parametrize(("before", "after"), [("", ""), ("/job/lib", ":/job/lib")])
def test_python_is_told_where_its_library_is(step, before, after):
    job = Job("schedule", {}, "main")
    python = job.temp / "tool cache/bin/python"
    write_tree(python.parent, {"python": '#!/bin/sh\necho "$LD_LIBRARY_PATH"\n'})
    python.chmod(0o755)
    job.pythons = dict.fromkeys(job.pythons, str(python))
    job.variables["LD_LIBRARY_PATH"] = before
    assert job.step(step).stdout == f"{job.temp}/tool cache/lib{after}\n"


def test_nested_actions_are_pinned_to_a_commit():
    (used,) = [step["uses"] for step in STEPS.values() if "uses" in step]
    assert re.fullmatch(r"actions/setup-python@[0-9a-f]{40}", used)


@pytest.mark.parametrize("verify", ["offline", "true"])
def test_verify_checks_the_notes_that_cite_changed_code(verify):
    note = f"{SECTIONS}/01-1-intro/research.md"
    write_tree(".", {"app.py": "start()\n", note: "It starts in `app.py:1`.\n"})
    for _ in range(4):
        commit_all()
    before = commit()
    write_tree(".", {"app.py": "setup()\nstart()\n"})
    commit_all()
    job = Job(*push("refs/heads/main", before))
    assert job.annotations() == []
    assert job.annotations(verify=verify) == [("V6", note)]


def test_a_clean_verify_does_not_hide_a_failed_check():
    assert Job(*pull_request("adds a violation")).annotations(verify="offline") == NEW


def test_verify_needs_the_whole_history():
    job = Job("schedule", {}, "main")
    job.git("remote", "set-url", "origin", job.temp / "gone")
    assert "fetch-depth: 0" in job.refusal(verify="offline", paths=f"{SECTIONS}/01-1-intro")


def test_no_input_is_pasted_into_a_script():
    assert not any("${{" in step.get("run", "") for step in STEPS.values())


def test_the_action_installs_itself_and_leaves_the_job_alone(tmp_path):
    job = Job(*pull_request("adds a violation"))
    hidden = shutil.ignore_patterns(".*", "*.egg-info", "build")
    checkout = shutil.copytree(REPOSITORY, tmp_path / "action", ignore=hidden)
    write_tree(job.workspace, dict.fromkeys(["venv.py", "pip.py", "json.py"], "1 / 0"))
    job.variables |= {"GITHUB_ACTION_PATH": str(checkout), "PYTHONPATH": str(job.workspace)}
    before = read_tree(checkout), read_tree(job.workspace)

    done = job.step("install", verify="true")
    assert done.returncode == 0, done.stderr
    python = (job.temp / "output").read_text().strip().removeprefix("python-path=")
    job.pythons["install"] = python

    assert Path(python).is_relative_to(job.temp)
    assert job.annotations(verify="true") == NEW
    assert (read_tree(checkout), read_tree(job.workspace)) == before
    assert STEPS["python"]["with"]["update-environment"] is False


@pytest.mark.parametrize("merged_results", [False, True])
@pytest.mark.parametrize(("change", "status"), [("adds a violation", 1), ("is clean", 0)])
def test_the_gitlab_recipe(change, status, merged_results):
    page = (REPOSITORY / "docs/ci.md").read_text()
    recipe = yaml.safe_load(re.search(r"## GitLab.*?```yaml\n(.*?)```", page, re.DOTALL)[1])
    recipe = recipe["research-lint"]
    name, event, merged = pull_request(change)
    job = Job(name, event, merged if merged_results else "topic", shallow=False)
    variables = {
        "PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": event["pull_request"]["base"]["sha"],
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": commit("main") if merged_results else "",
    }
    assert job.shell("\n".join(recipe["script"]), variables).returncode == status
    report = job.workspace / recipe["artifacts"]["reports"]["codequality"]
    assert "old/auth.md" in [issue["location"]["path"] for issue in json.loads(report.read_text())]
