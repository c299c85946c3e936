"""Copilot CLI's and Codex's events, and the text that each agent's tools would leave."""

import difflib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_lint.lint.agent.adapters import read_event
from support import LOG, LOG_PATH, run, swap, write_tree

WRONG = ".research/sections/1-2-x/research.md"
RIGHT = ".research/sections/01-2-x/research.md"
BAD_LOG = swap(LOG, "### Q2", "### Q3")


def copilot(name, tool=None, arguments=None):
    event = {"hook_event_name": name, "session_id": "s", "timestamp": "2026-01-01T00:00:00Z"}
    done = run("agent-hook", stdin=json.dumps(event | {"tool_name": tool, "tool_input": arguments}))
    assert done.returncode == 0
    return json.loads(done.stdout or "{}")


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])


def codex(agent, name, *lines):
    call = {"tool_name": "apply_patch", "tool_input": {"command": patch(*lines)}}
    return agent.send(name, **call, tool_use_id="call_1")


def test_copilot_hears_everything_as_json(repository):
    assert copilot("PreToolUse", "Write", {"path": "hello.py", "file_text": "1"}) == {}
    for tool, arguments in [
        ("Write", {"path": WRONG, "file_text": "Notes."}),
        ("Edit", patch(f"*** Add File: {WRONG}", "+Notes.")),
    ]:
        refusal = copilot("PreToolUse", tool, arguments)
        assert refusal["permissionDecision"] == "deny"
        assert RIGHT in refusal["permissionDecisionReason"]
    write_tree(repository, {LOG_PATH: BAD_LOG})
    written = copilot("PostToolUse", "Write", {"path": LOG_PATH, "file_text": BAD_LOG})
    assert "error L6" in written["additionalContext"]
    assert copilot("Stop")["decision"] == "block"


def test_copilot_may_write_with_wrong_settings(repository):
    write_tree(repository, {".research-lint.toml": "selct = []"})
    reply = copilot("PreToolUse", "Write", {"path": WRONG, "file_text": "Notes."})
    assert list(reply) == ["additionalContext"]
    assert "unknown key `selct`" in reply["additionalContext"]


def test_every_file_of_a_codex_patch_is_checked(agent, project):
    lines = "*** Add File: hello.py", "+1", f"*** Add File: {WRONG}", "+Notes."
    output = json.loads(codex(agent, "PreToolUse", *lines).stdout)["hookSpecificOutput"]
    assert output["permissionDecision"] == "deny"
    assert RIGHT in output["permissionDecisionReason"]
    write_tree(project, {"a/auth.md": BAD_LOG, "b/auth.md": BAD_LOG})
    reply = codex(agent, "PostToolUse", "*** Add File: a/auth.md", "*** Add File: b/auth.md")
    assert reply.stderr.count("error L6") == 2


def test_a_move_keeps_old_errors_old(agent, project):
    write_tree(project, {LOG_PATH: BAD_LOG})
    lines = f"*** Update File: {LOG_PATH}", "*** Move to: auth.md", "@@", " ### Q1"
    assert codex(agent, "PreToolUse", *lines).returncode == 0
    (project / LOG_PATH).rename("auth.md")
    assert "1 older violation" in codex(agent, "PostToolUse", *lines).stdout


def text_after(text, tool, arguments):
    event = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": arguments}
    (change,) = read_event(json.dumps(event).encode())[0].changes
    return change.edit(text)


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("Edit", {"old_string": "a", "new_string": "b", "replace_all": True}, "b “b”\n"),
        ("Edit", {"old_string": '"a"', "new_string": "c"}, "a c\n"),
        ("Edit", {"old_string": "absent", "new_string": "c"}, None),
        ("Edit", {"path": "f", "old_str": "a ", "new_str": ""}, "“a”\n"),
        ("Edit", {"path": "f", "insert_line": 1, "new_str": "b"}, "a “a”\nb\n"),
        ("MultiEdit", {"edits": [{"old_string": "a", "new_string": x} for x in "xy"]}, "x “y”\n"),
        ("apply_patch", {"command": patch("*** Delete File: f")}, ""),
        ("apply_patch", {"command": patch("*** Update File: f", '-a "a" ', "+b")}, "b\n"),
        ("apply_patch", {"command": patch("*** Update File: f", "@@", "+b")}, "a “a”\nb\n"),
        ("apply_patch", {"command": patch("*** Update File: f", "@@", "-c")}, None),
    ],
)
def test_the_text_that_a_tool_would_leave(tool, arguments, expected):
    assert text_after("a “a”\n", tool, {"file_path": "f"} | arguments) == expected


@pytest.mark.parametrize("hunk", [("@@ two", "-x", "+y"), ("@@", "-x", "+y", "*** End of File")])
def test_a_hunk_can_name_its_place(hunk):
    command = {"command": patch("*** Update File: f", *hunk)}
    assert text_after("one\nx\ntwo\nx\n", "apply_patch", command) == "one\nx\ntwo\ny\n"


_LINES = st.lists(st.text("ab +-@*", max_size=4), min_size=1, max_size=30, unique=True)


@given(_LINES, _LINES)
def test_a_patch_from_difflib_gives_the_new_text(old, new):
    hunks = list(difflib.unified_diff(old, new, lineterm="", n=1))[2:]
    lines = ("@@" if line.startswith("@@") else line for line in hunks)
    command = {"command": patch("*** Update File: f", *lines)}
    assert text_after("\n".join([*old, ""]), "apply_patch", command) == "\n".join([*new, ""])
