"""A write that would lose stored text is refused before it happens."""

import pytest

from support import LOG, LOG_PATH, swap, write_tree
from support.harness import SAVED_AS

SILENCE = (0, "", "")
ENTRY = "### Q3\n\n**Prompt:**\n\nWhy?\n\n**Answer:**\n\nBecause.\n\n---\n"
ALTERED = swap(LOG, "HttpOnly", "encrypted")


@pytest.fixture(autouse=True)
def log(repository):
    write_tree(repository, {LOG_PATH: LOG, ".gitignore": "notes/\n"})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{ALTERED}\n{ENTRY}", "the answer of Q2 changed"),
        (LOG.partition("### Q2")[0], "is gone"),
        ("Saved.\n", "the whole log would go"),
        ("", "the whole log would go"),
    ],
    ids=["rewritten", "cut", "replaced", "emptied"],
)
def test_a_lossy_write_is_refused_each_time(agent, project, text, words):
    for _ in range(2):
        reply = agent.write(LOG_PATH, text)
        assert reply.returncode == 2
        assert words in reply.stderr
    assert (project / LOG_PATH).read_text() == LOG


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_an_edit_is_refused_however_the_log_is_saved(agent, project, save):
    write_tree(project, {LOG_PATH: save(LOG)})
    old = LOG[LOG.rindex("**Answer:**") : LOG.index("HttpOnly") + 8]
    assert "L10: the answer of Q2" in agent.edit(LOG_PATH, old, "**Answer:**\n\nNo").stderr
    assert agent.write(LOG_PATH, f"{LOG}\n{ENTRY}").said == SILENCE


def test_the_comment_that_the_refusal_names_lets_the_edit_through(agent, project):
    comment = "<!-- research-lint: ignore L10 -->"
    assert comment in agent.edit(LOG_PATH, "HttpOnly", "encrypted").stderr
    assert agent.edit(LOG_PATH, "### Q2", f"{comment}\n### Q2").said == SILENCE
    assert agent.edit(LOG_PATH, "HttpOnly", "encrypted").said == SILENCE
    assert agent.edit(LOG_PATH, f"{comment}\n", "").said == SILENCE
    assert (project / LOG_PATH).read_text() == ALTERED


def test_settings_can_switch_the_refusal_off(agent, project):
    write_tree(project, {".research-lint.toml": 'ignore = ["L10"]'})
    assert agent.write(LOG_PATH, ALTERED).said == SILENCE


@pytest.mark.parametrize(
    "lines",
    [
        f"*** Delete File: {LOG_PATH}",
        f"*** Update File: .gitignore\n*** Move to: {LOG_PATH}",
        f"*** Update File: {LOG_PATH}\n*** Move to: auth.md\n@@\n **Prompt:**\n \n+Extra.",
    ],
    ids=["deleted", "moved onto", "moved and altered"],
)
def test_a_lossy_patch_is_refused(agent, lines):
    command = {"command": f"*** Begin Patch\n{lines}\n*** End Patch"}
    assert "L10: " in agent.send("PreToolUse", tool_name="apply_patch", tool_input=command).stderr
