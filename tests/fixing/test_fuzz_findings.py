"""Inputs on which fuzzing once found a crash or a refused fix, with what all fixes make of them."""

import pytest

from support import BRANCH, BRANCH_PATH, LOG_PATH, swap, write_tree
from support.fuzz import fix_and_check

TOP = "# Research: auth\n\n## Context\n\n| # | Source |\n|---|--------|\n\n---\n\n## Q&A\n\n"
ORDER_NOTE = (
    "*Order is arbitrary - numbers are labels for cross-reference, not priority"
    ". The synthesizer ranks.*"
)
UNCITED = swap(BRANCH, "[S1][S2]", "[S1][S4]") + "**Quote:**\n"


def _case(name, text, fixed=None):
    return pytest.param(text, text if fixed is None else fixed, id=name)


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        _case(
            "a fenced entry before an open fence",
            TOP + "### Q2\n**Prompt:**\n```\na\n### Q2\n**Prompt:**\n```\n```\n### Q3\n**Prompt:**",
            TOP + "### Q2\n**Prompt:**\n```\na\n### Q2\n**Prompt:**\n```\n```\n\n"
            "---\n\n### Q3\n**Prompt:**",
        ),
        _case(
            "no separator below frontmatter that was left open",
            "---\na: b\n\n# Research: auth\n## Q1\n**Prompt:**\n\n### Q2\n**Prompt:**",
            f"---\na: b\n\n{TOP}### Q1\n**Prompt:**\n\n---\n\n### Q2\n**Prompt:**",
        ),
        _case(
            "a table in an open comment",
            "<!--||\n|-|-\n# Q1\nPrompt:n",
            "# Research: auth\n\n<!--||\n\n## Context\n\n| # | Source |\n|-|-\n\n"
            "---\n\n## Q&A\n\n### Q1\n**Prompt:**n",
        ),
        _case(
            "a suppression in an open comment",
            "<!--\n<!--research-lint:ignore L5-->\n# Q1\nPrompt:n",
            TOP + "<!--\n<!--research-lint:ignore L5-->\n### Q1\n**Prompt:**n",
        ),
        _case(
            "a heading after a comment on its line",
            "<!-- research-lint: ignore L6 -->### Q1\nPrompt:n",
            "# Research: auth\n\n<!-- research-lint: ignore L6 -->### Q1\nPrompt:n",
        ),
        _case(
            "a row under Q&A",
            "## Q&A\n| 3 | |\n### Q1",
            "# Research: auth\n\n## Context\n\n| # | Source |\n|---|--------|\n\n"
            "---\n\n## Q&A\n| 1 | |\n### Q1",
        ),
        _case(
            "a heading without its space", "---\n###Q2\n**Prompt:**n", TOP + "### Q1\n**Prompt:**n"
        ),
        _case(
            "a row before a bare heading",
            "### Q1\n**Prompt:**\n---\n| 2 |\n### Q2",
            TOP + "### Q1\n**Prompt:**\n---\n| 2 |\n### Q2",
        ),
        _case(
            "a bare heading between a prompt and its answer",
            "### Q2\n**Prompt:**n\n\n---\n### Q2\n**Answer:**",
            TOP + "### Q2\n**Prompt:**n\n\n---\n### Q2\n**Answer:**",
        ),
        _case(
            "a separator under stray text",
            "a\n---\n#Q2\nPrompt:",
            "# Research: auth\n\na\n\n## Context\n\n| # | Source |\n|---|--------|\n\n"
            "---\n\n## Q&A\n\n### Q1\n**Prompt:**",
        ),
        _case(
            "a table of one column",
            "|2\n|`\n---\n# Q1",
            "# Research: auth\n\n## Context\n\n|2\n|`\n---\n# Q1",
        ),
        _case(
            "an Answer label in a comment",
            "# Q1\nPrompt:\n# Q3\nPrompt:\n---\n<!--**Answer:**-->\n# Q3",
            TOP
            + "### Q1\n**Prompt:**\n\n---\n\n### Q2\n**Prompt:**\n---\n<!--**Answer:**-->\n# Q3",
        ),
        _case(
            "an Answer label in a longer comment",
            "# Q1\nPrompt:\n# Q3\nPrompt:\n---\n<!--\nAnswer:-->\n# Q3",
            TOP + "### Q1\n**Prompt:**\n\n---\n\n### Q2\n**Prompt:**\n---\n<!--\nAnswer:-->\n# Q3",
        ),
        _case(
            "a backtick for a row",
            "|`\n---\n# Q1",
            "# Research: auth\n\n## Context\n\n|`\n---\n# Q1",
        ),
        _case(
            "a comment in a wrapped log",
            "```markdown\n# Q4\n<!-- -->\n**Prompt:**\nThe",
            TOP + "### Q1\n<!-- -->\n**Prompt:**\nThe",
        ),
        _case(
            "Previous Content in a prompt",
            "### Q1\n**Prompt：**\n## Previous Content",
            TOP + "### Q1\n**Prompt:**\n## Previous Content",
        ),
        _case(
            "two translated Answer labels",
            "### Q1\n**Frage:**\nPrompt:\n**Antwort:**",
            TOP + "### Q1\n**Frage:**\nPrompt:\n**Antwort:**",
        ),
        _case(
            "an entry right after a Prompt label",
            "### Q2\n**Prompt:**\n### Q3\n**Prompt:**\n**Answer:**",
            TOP + "### Q1\n**Prompt:**\n\n---\n\n### Q2\n**Prompt:**\n**Answer:**",
        ),
        _case(
            "a repeated number with a full-width colon",
            "### Q2\n**Prompt:**\n**Answer:**\n---\n### Q2\n**Prompt：**",
            TOP + "### Q1\n**Prompt:**\n**Answer:**\n\n---\n### Q2\n**Prompt:**",
        ),
    ],
)
def test_logs(text, fixed):
    write_tree(".", {".research-lint.toml": 'logs = ["notes/"]'})
    fix_and_check(text, LOG_PATH, unsafe=False)
    assert fix_and_check(text, LOG_PATH, unsafe=True) == fixed


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        _case(
            "a source under a quote",
            "## 1:\n**Sources:**S2\n- **S2** .\nQuote:Claim supported",
            "## 1:\n**Sources:**[S2]\n- **S2** .\nQuote:Claim supported",
        ),
        _case("a quote after no conflicts", "## Conflicts\nNo conflict\nQuote:s"),
        _case("a Sources label in a list marker", "### 304\n-**Sources:** [S1][S2]"),
        _case(
            "an open fence after a source",
            "### 2: a\n**Sources:** [S3]\n- **S3** Claims supported: none\n```",
            "### Finding 2: a\n**Sources:** [S3]\n- **S3** Claims supported: Finding 2\n```",
        ),
        _case("code under a bold heading", "a\n**Finding 1: b**\n    code"),
        _case(
            "a comment after a quotation mark",
            '"<!--\n## Findings\n-->',
            f'"<!--\n## Findings\n\n{ORDER_NOTE}\n\n-->',
        ),
        _case("a comment that ends in a quote", "<!--\nQuote:-->\n## Findings\n-->"),
        _case(
            "a heading in an instruction",
            "\n(Continue for all findings\n## Findings\n)",
            f"\n(Continue for all findings\n## Findings\n\n{ORDER_NOTE}\n\n)",
        ),
        _case("a garbled Sources line", "## \nQuote:\n***Source:**[S1[S2]"),
        _case(
            "a quotation mark before a Sources label",
            swap(BRANCH, "**Sources:** [S3]", '"**Sources:** [S3]'),
        ),
        _case(
            "an empty Quote label at the end",
            UNCITED,
            swap(
                swap(
                    UNCITED,
                    "academic - Claims supported: Finding 1",
                    "academic - Claims supported: none",
                ),
                "(Position B)\n",
                "(Position B), Finding 1\n",
            ),
        ),
        _case(
            "a finding above Findings",
            "### Finding 1: a\n## Findings\n",
            f"### Finding 1: a\n## Findings\n\n{ORDER_NOTE}\n",
        ),
        _case("deep YAML after an error", f"---\na: b: c\nd:\n{'- ' * 40}e\n---\n"),
    ],
)
def test_branch_files(text, fixed):
    fix_and_check(text, BRANCH_PATH, unsafe=False)
    assert fix_and_check(text, BRANCH_PATH, unsafe=True) == fixed
