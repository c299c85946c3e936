import pytest
from lsprotocol import types

from support import write_tree
from support.topics import FIRST, PLAN, TOPIC_FILES, edited


@pytest.mark.asyncio
async def test_an_open_plan_follows_its_branch_files(editor, project):
    write_tree(".", TOPIC_FILES)
    assert await editor.open(project / PLAN, TOPIC_FILES[PLAN]) == []
    write_tree(".", edited(FIRST, ("alone is enough", "alone is not enough")))
    event = types.FileEvent((project / FIRST).as_uri(), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    (diagnostic,) = await editor.published()
    assert diagnostic.code == "P3"
    assert editor.words_at(diagnostic.range) == '"An ETag alone is enough."'
