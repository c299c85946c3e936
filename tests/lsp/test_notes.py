import pytest

from support import write_tree

pytestmark = pytest.mark.asyncio


async def test_a_note_is_checked_against_its_current_template_and_targets(editor, project):
    settings = '[templates]\n"note.md" = "template.md"'
    write_tree(".", {".research-lint.toml": settings, "template.md": "## Open questions\n"})
    text = "## Open Questions\n\nSee [a](a.md). citeturn0search1\n"
    diagnostics = await editor.open(project / "note.md", text)
    assert [diagnostic.code for diagnostic in diagnostics] == ["T2", "N3", "N2"]

    write_tree(".", {"a.md": "Text.\n"})
    (fix,) = await editor.actions(diagnostics[0].range, only=["quickfix"])
    assert [diagnostic.code for diagnostic in await editor.apply(fix)] == ["N2"]

    write_tree(".", {"template.md": "## Answer\n"})
    editor.type(editor.text)
    assert [diagnostic.code for diagnostic in await editor.published()] == ["T2", "N2"]
