"""N1 to N3, and which files are notes."""

import os
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_lint.lint import api
from support import BRANCH, BRANCH_PATH, LOG, LOG_PATH, found, run, swap, write_tree

NOTE = "docs/note.md"
CITE = "\ue200cite\ue202turn0search3\ue202turn12view0\ue201"


@pytest.fixture(autouse=True)
def settings(project):
    write_tree(".", {".research-lint.toml": 'notes = ["docs/"]'})


def violations(text, name=NOTE, select=None):
    return api.check_text(text, name, select=select).violations


def rules(text, name=NOTE):
    return [violation.rule for violation in violations(text, name)]


def fixed(text):
    return api.fix_text(text, NOTE, unsafe=True).text


@pytest.mark.parametrize(
    ("name", "is_note"),
    [
        ("docs/deep/a.md", True),
        (".research/sections/01-1-a/research.md", True),
        (".research/init/summary.md", True),
        (".craft/research/topic/practitioner-review.md", True),
        ("README.md", False),
        ("docs/a.txt", False),
        (".research/ideas.md", False),
        (".research/sections/intro.md", False),
        (".research/init/prompt.md", False),
    ],
)
def test_which_files_are_notes(name, is_note):
    write_tree(".", {name: ""})
    assert (("N1", name) in found()) == is_note


def test_a_topic_outside_its_usual_folder():
    plan = "---\nquery: a\nstale_after: 2030-01-01\nstatus: in-progress\n---\n"
    write_tree(".", {"a/_plan.md": plan, "a/review.md": "", "b/_plan.md": "", "b/review.md": ""})
    assert found() == [("N1", "a/review.md")]


def test_the_option_adds_to_the_setting():
    write_tree(".", {NOTE: "", "a/x.md": "", "b/x.md": "", "c/x.md": ""})
    assert [path for _, path in found("--notes", "a/", "--notes", "b/*.md")] == [
        "a/x.md",
        "b/x.md",
        NOTE,
    ]


def test_a_log_among_the_notes_is_still_a_log():
    assert api.check_text(LOG, "docs/auth.md").checked == (0, 1, 0, 0)


def test_merge_markers_are_reported_alone():
    assert rules(f"<<<<<<< HEAD\n[a](gone.md)\n=======\n{CITE}\n>>>>>>> other\n") == ["E1"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\ufeff \r\n\t\r\n",
        "<!-- To do. -->\n",
        "research_saved:.research/init/\n",
        "research_saved:.research/sections/01-1-a/\nsources:5\nsubtopics_covered:4/4\n",
        "BRANCH: Validators FILE: 01-validators.md",
        "```\nBRANCH: Validators\nFILE: 01-validators.md\nCONFLICTS: none\n```\n",
    ],
)
def test_empty(text):
    assert rules(text) == ["N1"]


@pytest.mark.parametrize(
    "text", ["x", "# Title", "BRANCH: main\n", "research_saved:a/\n\nCaches revalidate.\n"]
)
def test_not_empty(text):
    assert rules(text) == []


def test_an_empty_branch_file_gets_one_violation():
    assert rules("", BRANCH_PATH) == ["B1"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"One. {CITE} Two.", "One. Two."),
        (f"One {CITE}{CITE} {CITE}.", "One."),
        (f"One. {CITE}  \nTwo.", "One.  \nTwo."),
        (f"One.\n{CITE}\nTwo.", "One.\nTwo."),
        (f"- {CITE} One\n\n  {CITE} two", "- One\n\n  two"),
        ("One. \ue200filecite\ue202turn1file0\ue202L2-L60\ue201", "One."),
        ("One. \ue200cite\ue202turn0search3", "One."),
        ("One. citeturn0search3turn1view2 fileciteturn0file0L1-L4", "One."),
        ('By \ue200entity\ue202["company","Caf\\u00e9 \\"A\\"","x"]\ue201.', 'By Café "A".'),
        ('By entity["people","Ada Lovelace",0].', "By Ada Lovelace."),
        ("- \ue200url\ue202The `KiCad` guide\ue202turn1search0\ue201", "- The `KiCad` guide"),
        ("\ue200url\ue202Guide\ue202https://example.com\ue201", "[Guide](https://example.com)"),
        ('One.\n\n\ue200image_group\ue202{"query":["a"]}\ue201\n\nTwo.', "One.\n\nTwo."),
        ('One.\n\nimage_group{"query":["a}"],"n":1}\n\nTwo.', "One.\n\nTwo."),
        ('So \ue200genui\ue202{"math":{"content":"a^2"}}\ue201.', "So a^2."),
        ("One【21†L98-L106】【4:0†source】two", "One two"),
        ("一【21†L98】二", "一二"),
        ("One.&#8203;:contentReference[oaicite:0]{index=0}", "One."),
        ("# [cite_start]One [cite: 3, 10-12]\n\nTwo \\[cite: 4\\].", "# One\n\nTwo."),
    ],
)
def test_markers_are_removed(text, expected):
    assert [(v.rule, v.fix) for v in violations(text)] == [("N2", "unsafe")]
    assert fixed(text) == expected
    assert fixed(text.replace("\n", "\r\n")) == expected.replace("\n", "\r\n")


@pytest.mark.parametrize(
    "text",
    [
        f"`{CITE}`\n\n```\n{CITE}\n```\n\n    [cite: 3]\n",
        'identity["a","b"] and entity["id"] and .image_group{ color: red }',
        "【注意】 †1 [cite: Smith] \ue200 is an icon",
    ],
)
def test_not_markers(text):
    assert rules(text) == []


def test_markers_are_counted_outside_verbatim_text():
    assert rules(swap(LOG, "HttpOnly cookie.", f"HttpOnly cookie. {CITE}"), LOG_PATH) == []
    branch = swap(BRANCH, "The server compares", f"{CITE}{CITE} The server compares")
    (violation,) = violations(swap(branch, '**Quote:** "', f'**Quote:** "{CITE}'), BRANCH_PATH)
    assert violation.message.startswith("2 chat citation markers (`citeturn0search3")


WORDS = st.sampled_from(["cite", "entity", "turn", "Café", "42", "[a]", "a,", "**b**", "url"])
MARKERS = st.sampled_from(
    [
        *((m, "") for m in (CITE, "citeturn3view1", "【1†L2】", "[cite: 1]", "[cite_start]")),
        ('\ue200entity\ue202["city","New York",0]\ue201', "New York"),
    ]
)
SPACES = st.sampled_from([" ", "  ", "\n", "\n\n", "  \n", "\n- "])


@given(st.lists(st.tuples(WORDS.map(lambda word: (word, word)) | MARKERS, SPACES)))
def test_the_fix_leaves_every_word_and_no_marker(parts):
    text = "Start " + "".join(written + space for (written, _), space in parts)
    kept = "Start " + "".join(word + space for (_, word), space in parts)
    assert fixed(text).split() == kept.split()


TARGET = """\
# Café & more
## Twice
## Twice
## Twice-1
> ### Quoted
- #### In a *list*
## ⚠️ Risks
## हिन्दी
## A [link](https://example.com) and `code_span`
## Custom {#own-id}
Setext
------
<a name="Named"></a> <span id=bare>x</span>

<h2>In HTML</h2>

```
# In code
```
"""


@pytest.fixture
def targets():
    files = ["src/a.py", "docs/a b.md", "docs/C#.md", "docs/cafe\u0301.md", "docs/sub/x.md"]
    ignores = {".gitignore": "build/\n*.log\n", "docs/.gitignore": "/data\n!kept.log\n"}
    modules = {".gitmodules": '[submodule "v"]\n\tpath = vendor/lib\n'}
    write_tree(".", dict.fromkeys(files, "Text.\n") | {"docs/t.md": TARGET} | ignores | modules)


@pytest.mark.parametrize(
    "address",
    [
        *("t.md", "./sub/", "..", "../src/a.py#L10", "../src/a.py:12", "/src/a.py", "t.md?plain=1"),
        *("a%20b.md", "<a b.md>", "C#.md", "café.md", "t", "t.html", "#", "#top", "#:~:text=a"),
        *("../../outside.md", "/site/page", "/home/me/a.py", "~/a.md", "{{base}}/a.md"),
        *("https://example.com/a", "mailto:a@example.com", "//example.com/a"),
        *("../build/a/b.html", "run.log", "data/a.csv", "../vendor/lib/a.c"),
        *("t.md#café--more", "t.md#caf%C3%A9--more", "t.md#TWICE", "t.md#twice-1-1", "t.md#L3-L9"),
        *("t.md#quoted", "t.md#in-a-list", "t.md#-risks", "t.md#%EF%B8%8F-risks", "t.md#हिन्दी"),
        *("t.md#a-link-and-code_span", "t.md#own-id", "t.md#setext", "t.md#named", "t.md#bare"),
        *("t.md#in-html", "t.md#user-content-twice"),
    ],
)
def test_links_that_are_not_reported(targets, address):
    assert rules(f"[a]({address})") == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[a](gone.md)", "`gone.md` doesn't exist"),
        ("![a](sub/gone.png 'Title')", "`sub/gone.png` doesn't exist"),
        ("[a][1]\n\n[1]: gone.md", "`gone.md` doesn't exist"),
        ('<img src="gone.png">', "`gone.png` doesn't exist"),
        ("[a](/src/gone.py)", "`/src/gone.py` doesn't exist"),
        ("[a](kept.log)", "`kept.log` doesn't exist"),
        ("[a](t.md/x)", "`t.md/x` doesn't exist"),
        ("[a](_sources.md)", "`_sources.md` doesn't exist"),
        ("[a](Sub/x.md)", "`Sub/x.md` doesn't exist: the name is spelt `sub`"),
        ("[a](t.md#twice-2)", "`t.md` has no heading or anchor `#twice-2`"),
        ("[a](t.md#in-code)", "`t.md` has no heading or anchor `#in-code`"),
        ("# A\n[a](#b)", "this note has no heading or anchor `#b`"),
    ],
)
def test_dead_links(targets, text, reason):
    assert [(v.rule, v.severity, v.message) for v in violations(text)] == [
        ("N3", "warning", reason)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "`[a](gone.md)` <!-- [a](gone.md) <img src=gone> -->\n\n```\n<a href=gone>\n```",
        "\\[a\\](gone.md) and a note[^1]\n\n[^1]: Smith\n\n[unused]: #gone",
        "> Part of [Topic](../_plan.md) | [Sources](_sources.md)",
    ],
)
def test_what_is_no_link(text):
    assert rules(text) == []


def test_a_name_that_no_file_can_have():
    write_tree(".", {NOTE: f"[a](%00/a) [b]({'x' * 300}/b) [c](%ff)"})
    assert found() == [("N3", NOTE)] * 3


def test_links_between_notes_that_git_ignores():
    write_tree(".", {".gitignore": ".craft/\n"})
    assert rules("[a](gone.md)", ".craft/research/topic/review.md") == ["N3"]


def test_the_links_of_a_symlink_are_its_targets():
    write_tree(".", {"README.md": "[a](docs/a.md)", "docs/a.md": "Text."})
    os.symlink("../README.md", NOTE)
    assert found() == []


def test_links_in_a_log_count_only_outside_its_answers():
    assert rules(swap(LOG, "HttpOnly cookie.", "[cookie](gone.md)."), LOG_PATH) == []


@pytest.mark.parametrize("location", ["src/a.py", "`src/a.py:12`", "[The code](../../../src/a.py)"])
def test_a_local_source(location):
    text = re.sub(r"\[Caching\]\(\S+\) - docs", f"{location} - local", BRANCH)
    assert rules(text, BRANCH_PATH) == ["N3"]
    write_tree(".", {"src/a.py": ""})
    assert rules(text, BRANCH_PATH) == []


def test_a_source_with_no_scheme_gets_one_violation():
    assert rules(swap(BRANCH, "(https://example.com/spec)", "(e.com/spec)"), BRANCH_PATH) == ["B7"]


NAMES = st.sampled_from(["src", "docs", "sub", "x.md", "a.py", "gone.txt"])


@given(ups=st.integers(0, 1), names=st.lists(NAMES, min_size=1, max_size=3))
def test_a_link_is_dead_exactly_where_the_disk_says_so(targets, ups, names):
    address = "/".join([".."] * ups + names)
    assert (rules(f"[a]({address})") == []) == Path("docs", address).exists()


def test_suppressions_and_baselines():
    comment = "<!-- research-lint: ignore {} -->\n"
    write_tree(".", {NOTE: comment.format("N3") + "[a](gone.md)\n", "docs/b.md": f"A {CITE}"})
    write_tree(".", {"docs/empty.md": "<!-- research-lint: ignore-file N1 -->\n"})
    assert found() == [("N2", "docs/b.md")]
    run("--write-baseline", "known.jsonl")
    write_tree(".", {"docs/b.md": f"More text.\n\nB {CITE}"})
    assert found("--baseline", "known.jsonl") == []
    write_tree(".", {"docs/b.md": f"B {CITE} C {CITE}"})
    assert found("--baseline", "known.jsonl") == [("N2", "docs/b.md")]
