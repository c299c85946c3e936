import json
import subprocess

import pytest

from research_lint.lint.agent.adapters import read_event
from research_lint.lint.cli.registry import REGISTRY
from support import BRANCH, COMMAND, LOG, LOG_PATH, run, swap, write_tree

SILENCE = (0, "", "")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("src/research.py", LOG),
        ("README.md", "# Research: a plan\n"),
        ("specs/001-x/research.md", "# Research: x\n\n## Context\n"),
        ("docs/format.md", f"`````\n{LOG}`````\n"),
    ],
    ids=["code", "readme", "look-alike", "fenced"],
)
def test_other_files_get_silence(agent, name, text):
    assert agent.write(name, text).said == SILENCE


def test_other_files_load_no_parser(agent, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imports = agent.write("README.md").stderr
    assert "research_lint.lint.agent.triage" in imports
    assert "markdown_it" not in imports
    assert "research_lint.lint.engine.run" not in imports


def test_code_loads_no_convention(agent, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imports = agent.write("main.py").stderr
    assert "research_lint.lint.agent.event" in imports
    assert "research_lint.lint.core.convention" not in imports


@pytest.mark.parametrize("folder", REGISTRY.folders)
def test_any_file_in_a_research_folder_gets_a_look(folder):
    call = {"tool_name": "Write", "tool_input": {"file_path": f"/project/{folder}/a.txt"}}
    event, _ = read_event(json.dumps({"hook_event_name": "PreToolUse", **call}).encode())
    assert event.may_concern_research()


@pytest.mark.parametrize(
    "event",
    [
        {"hook_event_name": "BeforeTool", "tool_name": "write_file", "timestamp": "2026"},
        {"hook_event_name": "preToolUse", "tool_name": "Write", "cursor_version": "2"},
        {"hook_event_name": "PreToolUse", "tool_name": "create_file", "timestamp": "2026"},
        {"toolName": "create", "toolArgs": "{}", "timestamp": 1},
    ],
    ids=["gemini", "cursor", "vs-code", "copilot-camel-case"],
)
def test_another_agents_event_blocks_nothing(event):
    wrong = {"tool_input": {"file_path": ".research/sections/1-2-x/research.md"}}
    done = run("agent-hook", stdin=json.dumps(event | wrong))
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(("key", "rule"), [("logs", "L1"), ("branches", "B1")])
def test_settings_make_a_file_ours(agent, project, key, rule):
    write_tree(project, {"pyproject.toml": f'[tool.research-lint]\n{key} = ["notes/*.md"]'})
    assert f"error {rule}" in agent.write(LOG_PATH).stderr


def test_other_tools_and_events_get_silence(agent, project):
    wrong = {"file_path": str(project / ".research/sections/1-2-x/research.md")}
    assert agent.send("PreToolUse", tool_name="Read", tool_input=wrong).said == SILENCE
    assert agent.send("SessionStart", source="startup").said == SILENCE


@pytest.mark.parametrize(
    "event",
    [
        b"",
        b"\xff{",
        b"[]",
        b"{}",
        b"[" * 100_000,
        b'{"hook_event_name": "Stop", "cwd": 3}',
        b'{"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": null}',
        b'{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{"file_path":"\\u0000"}}',
    ],
    ids=lambda event: repr(event[-20:]),
)
def test_a_malformed_event_never_blocks(event):
    done = run("agent-hook", stdin=event)
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr.startswith("research-lint: the hook event")


def test_a_wrong_call_never_blocks():
    done = run("agent-hook", "--fix")
    assert done.returncode == 0
    assert "--fix" in done.stderr


def test_wrong_settings_never_block(agent, project):
    agent.write(LOG_PATH, swap(LOG, "### Q2", "### Q3"))
    write_tree(project, {".research-lint.toml": "selct = []"})
    for reply in (agent.write(".research/sections/1-2-x/research.md"), agent.stop()):
        assert reply.returncode == 0
        assert "unknown key `selct`" in json.loads(reply.stdout)["systemMessage"]


def test_a_crash_never_blocks(project, monkeypatch):
    broken = "raise RuntimeError('half installed')"
    write_tree(project, {"broken/yaml.py": broken, LOG_PATH: BRANCH})
    monkeypatch.setenv("PYTHONPATH", str(project / "broken"))
    call = {"tool_name": "Edit", "tool_input": {"file_path": str(project / LOG_PATH)}}
    event = json.dumps({"hook_event_name": "PreToolUse", **call})
    done = subprocess.run([COMMAND, "agent-hook"], input=event, capture_output=True, text=True)
    assert done.returncode == 0
    assert "half installed" in done.stderr


def test_errors_reach_the_agent_without_a_cache(agent, project, monkeypatch):
    write_tree(project, {"file": ""})
    monkeypatch.setenv("RESEARCH_LINT_CACHE_DIR", str(project / "file"))
    assert "error L6" in agent.write(LOG_PATH, swap(LOG, "### Q2", "### Q3")).stderr
    reply = agent.write(".research/init/summary.md")
    assert reply.returncode == 0
    assert "RESEARCH_LINT_CACHE_DIR" in reply.stderr


def test_a_long_reply_ends_before_the_cut(agent):
    rows = "".join(f"| {number} | {'😀' * 70} |\n" for number in range(3, 400))
    after_write = agent.write(LOG_PATH, swap(LOG, "\n\n---", f"\n{rows}\n---"))
    for reply in (after_write, agent.stop()):
        assert reply.returncode == 2
        assert len(reply.stderr.encode("utf-16-le")) // 2 < 10_000
        shown = reply.stderr.count("error L5")
        assert f"and {397 - shown} more" in reply.stderr


def test_a_name_stays_text(agent):
    reply = agent.write(".research/sections/01-2-a\x1b[2J\nb/research.md")
    assert "a\\x1b[2J\\nb" in reply.stderr
    assert "\x1b" not in reply.stderr
