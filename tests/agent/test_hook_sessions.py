import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import BRANCH, BRANCH_PATH, LOG, LOG_PATH, REPOSITORY, found, swap, write_tree

SILENCE = (0, "", "")
SECTION = ".research/sections/01-2-core-concepts"
BAD_LOG = swap(LOG, "### Q2", "### Q3")


def records():
    return list(Path(os.environ["RESEARCH_LINT_CACHE_DIR"]).glob("agents/*"))


def test_bad_path_right_path_bad_content_fixed_stop(agent, project):
    refused = agent.write(".research/sections/1-02-Core_Concepts/research.md")
    assert refused.returncode == 2
    assert f"Write it to: {project}/{SECTION}/research.md\n" in refused.stderr

    assert agent.write(f"{SECTION}/research.md").said == SILENCE
    assert agent.write(f"{SECTION}/sources.md").said == SILENCE

    bad = agent.write(LOG_PATH, BAD_LOG)
    assert bad.returncode == 2
    assert f"{project}/{LOG_PATH}:30:5: error L6: expected Q2, found Q3" in bad.stderr
    assert (project / LOG_PATH).read_text() == BAD_LOG

    assert agent.edit(LOG_PATH, "### Q3", "### Q2").said == SILENCE
    assert agent.stop().said == SILENCE
    assert records() == []


def test_stop_blocks_once(agent):
    agent.write(f"{SECTION}/research.md")
    agent.write(LOG_PATH, BAD_LOG)
    blocked = agent.stop()
    assert blocked.returncode == 2
    assert "2 errors" in blocked.stderr
    assert "missing sources.md" in blocked.stderr
    assert "expected Q2, found Q3" in blocked.stderr
    assert "give your whole final answer again" in blocked.stderr
    assert json.loads(blocked.stdout) == {"decision": "block", "reason": blocked.stderr}
    assert agent.write("more/auth.md", BAD_LOG).returncode == 2
    assert agent.stop(again=True).said == SILENCE
    assert agent.stop().said == SILENCE


def test_another_hooks_block_lets_no_errors_through(agent):
    for task in ("first", "second"):
        assert agent.stop(answer=task).said == SILENCE
        agent.write(f"{task}/auth.md", BAD_LOG)
        assert agent.stop(again=True).returncode == 2
        assert agent.stop(again=True).said == SILENCE


def test_an_event_that_arrives_twice_blames_no_old_error(agent, project):
    write_tree(project, {LOG_PATH: BAD_LOG})
    call = {"tool_name": "Edit", "tool_input": {"file_path": LOG_PATH}, "tool_use_id": "1"}
    for name in ("PreToolUse", "PreToolUse", "PostToolUse", "PostToolUse"):
        assert agent.send(name, **call).returncode == 0
    assert agent.stop().said == SILENCE
    assert records() == []


def test_only_the_errors_that_an_edit_added_block(agent, project):
    write_tree(project, {LOG_PATH: BAD_LOG, "old/auth.md": BAD_LOG})
    moved = agent.edit(LOG_PATH, "## Context", "\n## Context")
    assert moved.returncode == 0
    assert "error L6" in json.loads(moved.stdout)["hookSpecificOutput"]["additionalContext"]
    assert agent.edit(LOG_PATH, "| 2 |", "| 5 |").returncode == 2
    blocked = agent.stop()
    assert "error L4" in blocked.stderr
    assert "L6" not in blocked.stderr


def test_a_copy_of_an_old_error_counts_only_while_it_is_there(agent, project):
    line = "**Confidence:** HIGH\n"
    write_tree(project, {BRANCH_PATH: swap(BRANCH, "**Quote:**", f"{line}**Quote:**")})
    assert "1 new violation" in agent.edit(BRANCH_PATH, line, line * 2).stderr
    agent.edit(BRANCH_PATH, line * 2, line)
    assert agent.stop().said == SILENCE
    agent.edit(BRANCH_PATH, line, line * 2)
    assert "has 1 error." in agent.stop().stderr


def test_each_agent_answers_for_its_own_writes(new_agent):
    parent, other = new_agent(), new_agent(session="session-2")
    careful, careless = new_agent(subagent="a1"), new_agent(subagent="a2")
    careful.write(LOG_PATH, LOG)
    careless.edit(LOG_PATH, "### Q2", "### Q3")
    assert [agent.stop().returncode for agent in (parent, other, careful, careless)] == [0, 0, 0, 2]


def test_a_researcher_is_not_blamed_for_the_plan(agent, project):
    shutil.copytree(REPOSITORY / "examples/clean", project, dirs_exist_ok=True)
    assert agent.write(swap(BRANCH_PATH, "01-validators", "09-more"), BRANCH).said == SILENCE
    assert agent.stop().said == SILENCE
    assert "P1" in dict(found())


@pytest.mark.parametrize(
    ("settings", "name", "text", "rule"),
    [
        ('notes = ["docs/"]', "docs/a.md", "A claim. citeturn0search3\n", "N2"),
        ('templates = { "docs/*.md" = "template.md" }', "docs/a.md", "# A\n", "T2"),
        ("", f"{SECTION}/research.md", "", "N1"),
    ],
)
def test_every_kind_of_note_is_checked(agent, project, settings, name, text, rule):
    write_tree(project, {".research-lint.toml": settings, "template.md": "# {A}\n\n## Why\n"})
    assert f"error {rule}" in agent.write(name, text).stderr
    assert f"error {rule}" in agent.stop().stderr


def test_a_plan_is_checked_when_it_is_written(agent, project):
    shutil.copytree(REPOSITORY / "examples/clean/.craft/research/http-caching", "topic")
    assert "error P2" in agent.edit("topic/_plan.md", "total_sources: ", "total_sources: 9").stderr


def test_writes_at_once_are_all_remembered(agent):
    names = [f"notes-{number}/auth.md" for number in range(6)]
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: agent.write(name, BAD_LOG), names))
    reply = agent.stop()
    assert [name for name in names if name in reply.stderr] == names


def test_a_file_that_is_gone_does_not_block(agent, project):
    agent.write(LOG_PATH, BAD_LOG)
    (project / LOG_PATH).unlink()
    assert agent.stop().said == SILENCE


def test_warnings_reach_the_agent_and_do_not_block(agent):
    reply = agent.write(BRANCH_PATH, swap(BRANCH, "The server", "Some sources say the server"))
    output = json.loads(reply.stdout)["hookSpecificOutput"]
    assert (reply.returncode, output["hookEventName"]) == (0, "PostToolUse")
    assert "warning B18" in output["additionalContext"]
    assert agent.stop().said == SILENCE


def test_old_and_damaged_records_are_dropped(new_agent):
    abandoned, agent = new_agent(session="abandoned"), new_agent()
    abandoned.write("a/auth.md", BAD_LOG)
    (old,) = records()
    agent.write(LOG_PATH, BAD_LOG)
    (damaged,) = set(records()) - {old}
    damaged.write_text('["half')
    os.utime(old, (0, 0))
    assert agent.stop().said == SILENCE
    assert not old.exists()
