"""Run these with 20,000 examples each by `pytest --hypothesis-profile long`."""

import os
import re
import shutil

from hypothesis import given
from hypothesis import strategies as st

from research_lint.lint import api
from research_lint.lint.cli.registry import request_here
from research_lint.lint.fixing.run import fix
from support import BRANCH, BRANCH_PATH, LOG, LOG_PATH, read_tree, write_tree
from support.strategies import (
    BRANCH_FAULTS,
    HEAD,
    LOG_FAULTS,
    exchanges,
    log_of,
    mangled,
    with_faults,
)

line_ends = st.sampled_from(["\n", "\r\n"])
SECTION = ".research/sections/01-2-core-concepts"
section_folders = st.tuples(
    st.sampled_from(
        [".research/sections/", "research/sections/", ".research/", ".research/Sections/"]
    ),
    st.sampled_from(["01", "1", "001"]),
    st.sampled_from("-_."),
    st.sampled_from(["2-", "02-", "2_"]),
    st.sampled_from(["core-concepts", "Core Concepts", "core_concepts!"]),
).map("".join)


@given(exchanges, line_ends)
def test_any_markdown_in_a_valid_log_is_accepted(pairs, line_end):
    report = api.check_text(log_of(pairs).replace("\n", line_end), LOG_PATH)
    assert report.checked.logs == 1
    assert report.violations == []


@given(
    st.data(),
    exchanges,
    line_ends,
    section_folders,
    st.sampled_from(["research.md", "summary.md", "Research.txt"]),
)
def test_safe_fixes_give_back_the_valid_project(data, pairs, line_end, folder, name):
    # After a colon, an entry with a wrong number may be pasted text, so its fix is unsafe.
    pairs = [(prompt, f"{answer}\n\nDone.") for prompt, answer in pairs]
    numbers = sorted(data.draw(st.sets(st.integers(0, 12), min_size=len(pairs))))
    log = data.draw(with_faults(HEAD, LOG_FAULTS)) + log_of(pairs, numbers).removeprefix(HEAD)
    branch = data.draw(with_faults(BRANCH, BRANCH_FAULTS))

    def tree(log, branch, section, name):
        files = {
            LOG_PATH: log,
            BRANCH_PATH: branch,
            f"{section}/{name}": "A\n",
            f"{section}/sources.md": "B\n",
        }
        return {path: text.replace("\n", line_end).encode() for path, text in files.items()}

    shutil.rmtree("example", ignore_errors=True)
    write_tree("example", tree(log, branch, folder, name))
    report = fix(request_here()._replace(cwd=os.path.abspath("example")), unsafe=False)
    assert (report.violations, report.failures) == ([], ())
    assert read_tree("example") == tree(log_of(pairs), BRANCH, SECTION, "research.md")


def verbatim_lines(sample):
    if sample is BRANCH:
        return re.findall(r'(?:Quote:\*\*|Position .:) ("[^"]+")', sample)
    return re.findall(r"(?m)^(?:How|Post|curl|Where|In an) .*", sample)


@given(st.data(), st.sampled_from([(LOG_PATH, LOG), (BRANCH_PATH, BRANCH)]), line_ends)
def test_fixing_a_mangled_file_settles_and_keeps_its_words(data, sample, line_end):
    path, clean = sample
    text = data.draw(mangled(clean)).replace("\n", line_end)
    result = api.fix_text(text, path, unsafe=True)
    assert result.report.failures == ()
    # Words that the mangling put into a log's title aren't verbatim: L1's unsafe fix replaces it.
    before, after = (re.sub(r"\A# Research:.*", "", whole) for whole in (text, result.text))
    for words in verbatim_lines(clean):
        assert after.count(words) == before.count(words)
    assert api.fix_text(result.text, path, unsafe=True).text == result.text
