import itertools
import json
from pathlib import Path

import pytest

from support import run, swap, write_tree

_TOOL_USES = itertools.count()


class Agent:
    """Calls the installed hook as Claude Code does, with the fields that its manual gives."""

    def __init__(self, project, session="session-1", subagent=None):
        self.project = project
        self.subagent = {"agent_id": subagent, "agent_type": "Explore"} if subagent else {}
        self.session = session

    def send(self, name, **fields):
        event = {
            "session_id": self.session,
            "transcript_path": str(self.project.parent / "transcript.jsonl"),
            "cwd": str(self.project),
            "permission_mode": "default",
            "hook_event_name": name,
        }
        done = run("agent-hook", stdin=json.dumps(event | self.subagent | fields))
        done.said = done.returncode, done.stdout, done.stderr
        return done

    def use(self, tool, name, text, **arguments):
        """The reply that refuses the write, or else the reply after it."""
        file = str(self.project / name)
        call = {
            "tool_name": tool,
            "tool_input": {"file_path": file, **arguments},
            "tool_use_id": f"toolu_{next(_TOOL_USES)}",
        }
        before = self.send("PreToolUse", **call)
        if before.returncode == 2:
            return before
        assert "ecision" not in before.stdout, "that could skip the user's permission prompt"
        write_tree(self.project, {name: text})
        return self.send("PostToolUse", **call, tool_response={"filePath": file, "success": True})

    def write(self, name, text="Notes.\n"):
        return self.use("Write", name, text, content=text)

    def edit(self, name, old, new):
        text = swap(Path(self.project, name).read_text(), old, new)
        return self.use("Edit", name, text, old_string=old, new_string=new, replace_all=False)

    def stop(self, again=False, answer="Done."):
        name = "SubagentStop" if self.subagent else "Stop"
        return self.send(name, stop_hook_active=again, last_assistant_message=answer)


@pytest.fixture
def new_agent(repository):
    return lambda **who: Agent(repository, **who)


@pytest.fixture
def agent(new_agent):
    return new_agent()
