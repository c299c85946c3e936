"""The real Claude Code and Copilot CLI, where they are on the PATH, with a scripted model."""

import json
import os
import re
import shutil
import subprocess

import pytest

from support import COMMAND, LOG, LOG_PATH, REPOSITORY, run, swap, write_tree
from support.scripted_model import ISOLATED, URL, run_agent

WRONG = ".research/sections/1-02-Core_Concepts/research.md"
RIGHT = ".research/sections/01-2-core-concepts/research.md"
ANSWER = "Tokens go in an HttpOnly cookie."
ENTRY = json.loads(re.search(r"```json\n(.*)", (REPOSITORY / "docs/agents.md").read_text())[1])
ON_WRITES = {name: [ENTRY] for name in ("PreToolUse", "PostToolUse")}
ON_STOPS = {name: [{"hooks": ENTRY["hooks"]}] for name in ("Stop", "SubagentStop")}
SETTINGS = json.dumps({"hooks": ON_WRITES | ON_STOPS})
PLAIN_SETTINGS = SETTINGS.replace("; exit 0", "")


class RealAgent:
    def __init__(self, name, project):
        if not shutil.which(name):
            pytest.skip(f"{name} is not installed")
        if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
            pytest.skip("can't make a network namespace")
        self.name, self.project, self.home = name, project, project.parent / "home"
        write_tree(
            self.home, {".copilot/config.json": json.dumps({"trustedFolders": [str(project)]})}
        )
        # Copilot CLI's launcher needs node.
        tools = (os.path.dirname(shutil.which(tool) or "/bin/") for tool in (name, "node"))
        self.path = [os.path.dirname(COMMAND), *tools, "/usr/bin", "/bin"]

    def write(self, name, text):
        file = str(self.project / name)
        if self.name == "claude":
            return "Write", {"file_path": file, "content": text}
        # This tool makes no folders.
        os.makedirs(os.path.dirname(file), exist_ok=True)
        return "create", {"path": file, "file_text": text}

    def edit(self, name, old, new):
        file = str(self.project / name)
        if self.name == "claude":
            return "Edit", {"file_path": file, "old_string": old, "new_string": new}
        return "edit", {"path": file, "old_str": old, "new_str": new}

    def command(self, *arguments, turns=()):
        claude = {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        copilot = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": URL,
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }
        variables = {"HOME": self.home, "PATH": ":".join(self.path)}
        variables |= claude if self.name == "claude" else copilot
        return run_agent([self.name, *arguments], variables, turns, self.project)

    def play(self, *turns):
        may_write = (
            "--permission-mode=acceptEdits" if self.name == "claude" else "--allow-tool=write"
        )
        return self.command("-p", "Research tokens.", may_write, turns=turns)


def check_a_whole_session(agent):
    done = agent.play(
        agent.write("hello.py", "print(1)\n"),
        agent.write(WRONG, "Notes.\n"),
        agent.write(LOG_PATH, swap(LOG, "### Q2", "### Q3")),
        ANSWER,
        agent.edit(LOG_PATH, "### Q3", "### Q2"),
        agent.edit(LOG_PATH, "HttpOnly", "encrypted"),
        f"Again: {ANSWER}",
    )
    _, _, refused, written, stopped, fixed, kept = done["heard"]
    assert (agent.project / "hello.py").read_text() == "print(1)\n"
    assert f"Write it to: {agent.project / RIGHT}" in refused
    assert not (agent.project / WRONG).exists()
    assert "expected Q2, found Q3" in written
    assert "give your whole final answer again" in stopped
    assert "research-lint" not in fixed
    assert "it would lose or alter text" in kept
    assert (agent.project / LOG_PATH).read_text() == LOG
    assert f"Again: {ANSWER}" in done["stdout"]


@pytest.fixture(params=["claude", "copilot"])
def real(request, repository):
    return RealAgent(request.param, repository)


@pytest.mark.parametrize("settings", [SETTINGS, PLAIN_SETTINGS], ids=["documented", "plain"])
def test_a_whole_session(real, project, settings):
    write_tree(project, {".claude/settings.json": settings})
    check_a_whole_session(real)


def test_a_whole_session_after_init(real):
    # Copilot CLI reads both files, so it sends each event twice.
    run("init", "--agent", "claude", "--agent", "copilot")
    check_a_whole_session(real)


def test_a_machine_without_the_command_blocks_nothing(real, project):
    write_tree(project, {".claude/settings.json": SETTINGS})
    del real.path[0]
    assert ANSWER in real.play(real.write("hello.py", "1"), ANSWER)["stdout"]
    assert (project / "hello.py").exists()


def test_wrong_settings_block_nothing(real, project):
    write_tree(project, {".claude/settings.json": PLAIN_SETTINGS, ".research-lint.toml": "x = 1"})
    assert ANSWER in real.play(real.write(WRONG, "Notes.\n"), ANSWER)["stdout"]
    assert (project / WRONG).exists()


def test_the_plugin_installs_from_a_clone(repository):
    claude, clone = RealAgent("claude", repository), repository.parent / "clone"
    for folder in (".claude-plugin", "plugin"):
        shutil.copytree(REPOSITORY / folder, clone / folder)
    claude.command("plugin", "marketplace", "add", clone)
    claude.command("plugin", "install", "research-lint@research-lint")
    check_a_whole_session(claude)
