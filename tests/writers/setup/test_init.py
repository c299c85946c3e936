import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from support import (
    BRANCH,
    BRANCH_PATH,
    LOG,
    LOG_PATH,
    REPOSITORY,
    commit_all,
    found,
    git,
    read_tree,
    run,
    section,
    swap,
    write_tree,
)
from support.harness import SAVED_AS

CONFIG = ".pre-commit-config.yaml"
COMMIT = "abcd" * 10
BAD_LOG = swap(LOG, "### Q2", "### Q3")
EVERYTHING = "--github", "--agent", "claude", "--agent", "copilot", "--agent", "codex"
OLD_REPOSITORY = {
    LOG_PATH: BAD_LOG,
    BRANCH_PATH: BRANCH,
    **section("1-2-x"),
    "docs/research/a.md": "",
    "pyproject.toml": '# Ours.\n[tool.research-lint]\nignore = ["B15"]  # Why.\n\n[tool.x]\n',
    ".prettierignore": "dist/\n",
    ".gitattributes": "CHANGELOG.md merge=union\n",
    ".claude/settings.json": '{\n\t"permissions": {"allow": ["Read"]}\n}\n',
    CONFIG: "repos:\n- repo: local  # Ours.\n  hooks:\n  - id: trailing-whitespace\n",
}


def init(*options, status=0, **more):
    done = run("init", *options, **more)
    assert done.returncode == status, done.stderr
    return done


def our_repo():
    return yaml.safe_load(Path(CONFIG).read_text())["repos"][-1]


def settings():
    return tomllib.loads(Path(".research-lint.toml").read_text())


@pytest.fixture
def clone(project):
    folder = project.parent / "a clone"
    for name in ("lint", "rules"):
        shutil.copytree(REPOSITORY / name, folder / name, ignore=lambda *_: ["__pycache__"])
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(REPOSITORY / name, folder)
    git("init", "--quiet", cwd=folder)
    commit_all(cwd=folder)
    return folder


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_files_only_gain_text_and_a_second_run_changes_nothing(project, save):
    write_tree(project, {path: save(text) for path, text in OLD_REPOSITORY.items()})
    before = read_tree(project)
    printed = init(*EVERYTHING).stdout
    after = read_tree(project)
    for path, data in after.items():
        assert (f" {path}: " in printed) == (data != before.get(path))
        rest = iter(data)
        assert all(byte in rest for byte in before.get(path, b""))
        if path in before:
            assert save(data.decode("utf-8-sig").replace("\r\n", "\n")).encode() == data
    assert found() == []
    assert init(*EVERYTHING).stdout.endswith("Everything is already set up.\n")
    assert init("--diff", *EVERYTHING).stdout == ""
    assert read_tree(project) == after


def test_diff_writes_nothing_and_gives_the_same_changes(project):
    write_tree(project, OLD_REPOSITORY)
    commit_all()
    shown = init("--diff", *EVERYTHING, cwd="notes", status=1)
    assert git("status", "--porcelain").stdout == ""
    assert "research-lint" not in Path(".git/config").read_text()
    assert "git config merge.research-lint.driver" in shown.stderr
    subprocess.run(["git", "apply"], input=shown.stdout.encode(), check=True)
    patched = read_tree(project)
    git("reset", "--hard")
    git("clean", "-fd")
    init(*EVERYTHING, cwd="notes")
    assert read_tree(project) == patched


def test_a_clean_repository_gets_the_hook_and_no_settings(project):
    init()
    assert set(read_tree(project)) == {CONFIG, ".gitattributes"}
    url = "https://github.com/team/research-lint.git"
    assert our_repo() == {"repo": url, "rev": COMMIT, "hooks": [{"id": "research-lint"}]}


def test_a_later_run_hides_no_new_violation(project):
    write_tree(project, {LOG_PATH: BAD_LOG})
    init()
    write_tree(project, {"new/auth.md": BAD_LOG})
    init()
    assert found() == [("L6", "new/auth.md")]


def test_other_research_is_named_in_the_settings(project):
    template = "# {Title}\n\n## Context\n\n{Why}\n"
    cited = "A claim. citeturn0search3\n"
    write_tree(
        project,
        {
            ".specify/templates/spec-template.md": template,
            "specs/001-a/spec.md": "# A\n",
            "specs/001-a/research.md": "",
            ".planning/research/STACK.md": "",
            "thoughts/shared/research/a.md": "",
            "docs/adr/0000-template.md": template,
            "docs/adr/0001-a.md": "# A\n",
            "api/decisions/0001-a.md": "",
            "reports/a.md": cited,
            "docs/export [1].md": cited,
            "docs/guide.md": "",
        },
    )
    init()
    assert settings()["templates"] == {
        "specs/*/spec.md": ".specify/templates/spec-template.md",
        "/docs/adr/[0-9]*.md": "docs/adr/0000-template.md",
    }
    assert found() == []
    write_tree(project, {"reports/later.md": ""})
    assert sorted(found("--no-baseline")) == [
        ("N1", ".planning/research/STACK.md"),
        ("N1", "api/decisions/0001-a.md"),
        ("N1", "reports/later.md"),
        ("N1", "specs/001-a/research.md"),
        ("N1", "thoughts/shared/research/a.md"),
        ("N2", "docs/export [1].md"),
        ("N2", "reports/a.md"),
        ("T2", "docs/adr/0001-a.md"),
        ("T2", "specs/001-a/spec.md"),
    ]
    assert "already set up" in init().stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".research-lint.toml", 'notes = [\n  "a/",  # Why.\n]\n\n[severity]\nB12 = "error"\n'),
        (".research-lint.toml", '[templates]\n"x/*.md" = "adr/template.md"\n'),
        ("pyproject.toml", '[tool.research-lint.severity]\nB12 = "error"\n\n[project]\nx = 1\n'),
        ("pyproject.toml", '[tool]\nresearch-lint = { ignore = ["B15"] }\n'),
        ("pyproject.toml", '[tool]\nresearch-lint.ignore = ["B15"]\n'),
    ],
    ids=["tables", "templates", "sub-table", "inline", "dotted"],
)
def test_every_layout_of_the_settings_is_extended(project, name, text):
    files = {"thoughts/a.md": "", "adr/template.md": "# {Title}\n\n## A\n", "adr/1.md": "# A\n"}
    write_tree(project, {name: text} | files)
    init()
    assert found() == []
    assert found("--no-baseline") == [("T2", "adr/1.md"), ("N1", "thoughts/a.md")]
    rest = iter(Path(name).read_text())
    assert all(character in rest for character in text)


def test_errors_under_other_settings_are_named(project):
    write_tree(project, {"notes/.research-lint.toml": "", LOG_PATH: BAD_LOG})
    assert f"Skipped {LOG_PATH}: it has errors" in init(status=1).stderr


@pytest.mark.parametrize(
    ("path", "data", "why"),
    [
        (CONFIG, "repos: [", "it is not valid YAML"),
        (CONFIG, "repos: 3", "it has no list of `repos`"),
        (".claude/settings.json", "// Ours.\n{}", "it is not plain JSON"),
        (".claude/settings.json", '{"hooks": []}', "it has another value"),
        (".prettierignore", b"caf\xe9\n", "it is not UTF-8"),
        (".github/workflows/research-lint.yml", "name: Other\n", "it holds another workflow"),
        ("research-lint-baseline.jsonl", "Mine.\n", "it exists, and the `baseline` setting"),
        ("prek.toml", "repos = []\n", "`init` edits only"),
    ],
)
def test_a_file_that_cannot_be_edited_is_named_and_the_rest_is_done(project, path, data, why):
    write_tree(project, {path: data, LOG_PATH: BAD_LOG})
    before = Path(path).read_bytes()
    assert f"Skipped {path}: {why}" in init(*EVERYTHING, status=1).stderr
    assert Path(path).read_bytes() == before
    assert Path(".codex/hooks.json").exists()


def test_nothing_is_written_through_a_symlink_or_into_a_read_only_file(project):
    write_tree(project, {"../shared/settings.json": "{}", ".gitattributes": "* text\n"})
    Path(".claude").symlink_to("../shared")
    Path(".gitattributes").chmod(0o444)
    errors = init("--agent", "claude", status=1).stderr
    assert "Skipped .claude/settings.json: it is a symlink to outside" in errors
    assert "Skipped .gitattributes: the file is read-only" in errors
    assert Path("../shared/settings.json").read_text() == "{}"


def test_a_file_that_git_ignores_is_named(project):
    write_tree(project, {".gitignore": "*.jsonl\n", LOG_PATH: BAD_LOG})
    assert "git ignores research-lint-baseline.jsonl" in init().stdout


def test_outside_a_repository_nothing_is_written(project):
    shutil.rmtree(".git")
    assert "git init" in init(status=2).stderr
    assert read_tree(project) == {}


def test_a_clone_is_pinned_by_its_remote_once_that_has_the_commit(clone, installed_from):
    installed_from(url=clone.as_uri(), dir_info={"editable": True})
    git("remote", "add", "origin", "https://me:token@example.org/lint.git", cwd=clone)
    commit = git("rev-parse", "HEAD", cwd=clone).stdout.strip()
    done = init("--github", status=1)
    assert (our_repo()["repo"], our_repo()["rev"]) == (str(clone), commit)
    assert "a folder on this machine" in done.stdout
    assert "GitHub can't fetch" in done.stderr
    os.remove(CONFIG)
    git("update-ref", "refs/remotes/origin/main", commit, cwd=clone)
    init("--github")
    assert (our_repo()["repo"], our_repo()["rev"]) == ("https://example.org/lint.git", commit)
    workflow = Path(".github/workflows/research-lint.yml").read_text()
    assert f"--spec git+https://example.org/lint.git@{commit} research-lint" in workflow


@pytest.mark.parametrize("record", [{"archive_info": {}}, {"dir_info": {}}])
def test_an_unknown_origin_is_explained(project, installed_from, record):
    installed_from(url=(project / "gone").as_uri(), **record)
    done = init(status=1)
    assert "pip install git+URL" in done.stderr
    assert "Next, set up what was skipped, then run" in done.stdout
    assert not Path(CONFIG).exists()


def test_the_workflow_pins_every_action():
    git("checkout", "-b", "trunk")
    init("--github")
    workflow = yaml.safe_load(Path(".github/workflows/research-lint.yml").read_text())
    checkout, ours = (step["uses"] for step in workflow["jobs"]["research-lint"]["steps"])
    assert len(checkout.partition("@")[2]) == 40
    assert ours == f"team/research-lint@{COMMIT}"
    assert workflow[True]["push"] == {"branches": ["trunk"]}


def test_an_agents_other_hooks_stay_and_ours_is_not_doubled(project):
    theirs, ours = ({"hooks": [{"command": c}]} for c in ("say done", "research-lint agent-hook"))
    old = {"hooks": {"Stop": [theirs], "PreToolUse": [ours]}}
    write_tree(project, {".claude/settings.json": json.dumps(old)})
    init("--agent", "claude")
    hooks = json.loads(Path(".claude/settings.json").read_text())["hooks"]
    commands = {name: [g["hooks"][0]["command"] for g in groups] for name, groups in hooks.items()}
    new = "research-lint agent-hook; exit 0"
    assert commands.pop("Stop") == ["say done", new]
    assert commands == {name: [new] for name in ("PreToolUse", "PostToolUse", "SubagentStop")}


def test_a_driver_that_the_user_chose_stays_in_force(project):
    write_tree(project, OLD_REPOSITORY)
    init()
    drivers = git("check-attr", "merge", "CHANGELOG.md", LOG_PATH).stdout.split()[2::3]
    assert drivers == ["union", "research-lint"]


def merge_two_versions(path, base, ours, theirs):
    for branch, text in (("base", base), ("theirs", theirs), ("ours", ours)):
        git("checkout", "-b", branch, *(["base"] if branch != "base" else []))
        write_tree(".", {path: text})
        commit_all()
    return git("merge", "theirs", check=False).returncode, Path(path).read_text()


def test_the_driver_keeps_the_entries_of_both_sides():
    init()
    entry = "\n### Q{}\n\n**Prompt:**\n\nWhose?\n\n**Answer:**\n\n{}\n\n---\n".format
    ours, theirs = LOG + entry(3, "Ours."), LOG + entry(3, "Theirs.")
    assert merge_two_versions(LOG_PATH, LOG, ours, theirs) == (0, ours + entry(4, "Theirs."))


def test_a_merge_has_markers_once_the_command_is_gone():
    init()
    driver = git("config", "merge.research-lint.driver").stdout.strip()
    git("config", "merge.research-lint.driver", driver.replace("/research-lint", "/gone"))
    status, text = merge_two_versions("a.md", "Base.\n", "Ours.\n", "Theirs.\n")
    assert (status, "Ours.\n=======\nTheirs." in text) == (1, True)


@pytest.mark.skipif(not shutil.which("prettier"), reason="Prettier is not installed")
def test_init_and_pre_commit_install_are_the_whole_adoption(
    project, clone, installed_from, monkeypatch
):
    installed_from(url=clone.as_uri(), dir_info={})
    monkeypatch.setenv("PRE_COMMIT_HOME", str(project.parent / "pre-commit"))
    log = swap(BAD_LOG, "In an HttpOnly cookie.", "1. In a *cookie*. \n1. Or not.\n3. Ask.")
    hook = "      - id: {}\n        name: Format\n        language: system\n        entry: {}\n"
    config = "# Ours.\nrepos:\n  - repo: local\n    hooks:\n"
    config += hook.format("prettier", "prettier --write --ignore-unknown")
    config += hook.format("trailing-whitespace", "perl -pi -e 's/ +$//'")
    write_tree(project, {CONFIG: config, LOG_PATH: log, BRANCH_PATH: BRANCH, **section("1-2-x")})
    commit_all()
    init("--agent", "claude", "--agent", "copilot", "--agent", "codex")
    monkeypatch.delenv("PYTHONPATH")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)

    def commit(files):
        write_tree(project, files)
        git("add", "--all")
        done = git("commit", "--message", "Change", check=False)
        return done.returncode, done.stderr

    status, output = commit({})
    assert status == 0, output
    status, output = commit({"new/auth.md": BAD_LOG})
    assert (status, "new/auth.md:30:5: error L6" in output) == (1, True), output
    subprocess.run([sys.executable, "-m", "pre_commit", "run", "-a"], capture_output=True)
    assert git("diff", "--name-only", "HEAD").stdout.split() == ["new/auth.md"]
