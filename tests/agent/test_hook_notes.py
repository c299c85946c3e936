from support import write_tree


def test_an_agent_hears_of_what_its_template_requires(agent):
    settings = '[templates]\n"docs/*.md" = "template.md"'
    write_tree(".", {".research-lint.toml": settings, "template.md": "## Answer\n\n{The answer}"})
    reply = agent.write("docs/a.md", "## Answer\n\n{The answer} citeturn0search1\n")
    assert (reply.returncode, "T3" in reply.stderr, "N2" in reply.stderr) == (2, True, True)
    assert agent.write("docs/a.md", "## Answer\n\nYes.\n").said == (0, "", "")


def test_an_agent_that_saves_its_return_line(agent):
    reply = agent.write(".research/init/summary.md", "research_saved:.research/init/\n")
    assert (reply.returncode, "N1" in reply.stderr) == (2, True)
