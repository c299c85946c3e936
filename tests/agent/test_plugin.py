"""The plugin's scripts, on a machine without research-lint."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import COMMAND, REPOSITORY

WRONG = {"tool_name": "Write", "tool_input": {"file_path": ".research/sections/1-2-x/research.md"}}


@pytest.fixture
def script(project):
    tools, data = project.parent / "tools", project.parent / "plugin's data"
    tools.mkdir()
    for name in ("sh", "cat", "git", "mkdir", "sed"):
        (tools / name).symlink_to(shutil.which(name))
    env = os.environ | {
        "PATH": str(tools),
        "CLAUDE_PLUGIN_ROOT": str(REPOSITORY),
        "CLAUDE_PLUGIN_DATA": str(data),
    }

    def script(name):
        event = json.dumps({"hook_event_name": "PreToolUse", **WRONG})
        command = ["sh", REPOSITORY / "plugin" / name]
        return subprocess.run(command, input=event, env=env, capture_output=True, text=True)

    script.data = data
    return script


def test_without_python_the_user_is_told_and_nothing_is_blocked(script):
    installed, asked = script("install.sh"), script("hook.sh")
    assert (installed.returncode, asked.returncode, asked.stdout) == (0, 0, "")
    assert "Python 3.11" in json.loads(installed.stdout)["systemMessage"]


def test_the_plugins_own_copy_answers(script):
    (script.data / "venv/bin").mkdir(parents=True)
    Path(script.data, "venv/bin/research-lint").symlink_to(COMMAND)
    reply = json.loads(script("hook.sh").stdout)
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
