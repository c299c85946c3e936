"""Three versions of a note, merged in this process."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_lint.lint import api
from research_lint.lint.cli.registry import request_here
from research_lint.lint.writers.merge.layout import UnmergeableError
from research_lint.lint.writers.merge.lines import Markers
from research_lint.lint.writers.merge.repository import Repository
from support import BRANCH, BRANCH_PATH, LOG, LOG_PATH, swap
from support.harness import SAVED_AS
from support.merging import Finding, branch_with, log_with
from support.strategies import answers, log_of, mangled, markdown

pytestmark = pytest.mark.usefixtures("repository")

A, B, C, D = ((f"Why {n}?", f"{n}{n} {n}{n}{n}.") for n in "abcd")
OLD, MINE, YOURS = Finding("old", ("p",)), Finding("mine", ("m",)), Finding("yours", ("y",))


def merge(path, *texts):
    return Repository(request_here()).merge(path, [text.encode() for text in texts], Markers())


def merged(path, *texts):
    result = merge(path, *texts)
    assert result.is_clean, result.data.decode()
    return result.data.decode()


def violations(text, path):
    return [(v.rule, v.message) for v in api.check_text(text, path).violations]


def without_repeats(*lists):
    return list(dict.fromkeys(item for items in lists for item in items))


_exchanges = st.lists(st.tuples(markdown, answers), max_size=3, unique=True)
_rows = st.lists(st.sampled_from(["a.md", "b.md", "https://example.com/c"]), unique=True)
_saved = st.sampled_from(list(SAVED_AS.values()))


@given(st.sampled_from([None, [], [A, B]]), _exchanges, _exchanges, _rows, _rows, _saved)
def test_a_log_gets_the_additions_of_both_sides(old, mine, yours, my_rows, your_rows, save):
    base = "" if old is None else save(log_with(old))
    for one, other in ((mine, my_rows), (yours, your_rows)), ((yours, your_rows), (mine, my_rows)):
        ours, theirs = (save(log_with((old or []) + new, rows)) for new, rows in (one, other))
        both = log_with(
            without_repeats(old or [], one[0], other[0]), without_repeats(one[1], other[1])
        )
        assert merged(LOG_PATH, base, ours, theirs).rstrip() == save(both).rstrip()


_pages = st.lists(st.sampled_from("pqrstuv"), min_size=1, max_size=3, unique=True).map(tuple)
_two_pages = st.lists(st.sampled_from("pqrstuv"), min_size=2, max_size=2, unique=True)


@st.composite
def _additions(draw, side):
    findings = draw(st.lists(st.tuples(_pages, st.booleans()), max_size=3))
    conflicts = draw(st.lists(_two_pages, max_size=2))
    return (
        [Finding(f"{side}{n}", *finding) for n, finding in enumerate(findings)],
        [(f"{side}{n}", *pages) for n, pages in enumerate(conflicts)],
    )


@given(_additions("old"), _additions("my"), _additions("your"), st.booleans(), _saved)
def test_each_finding_keeps_its_own_sources(old, mine, yours, is_new_file, save):
    old = ([], []) if is_new_file else old
    base = "" if is_new_file else save(branch_with([OLD, *old[0]], old[1]))
    for sides in (mine, yours), (yours, mine):
        texts = [save(branch_with([OLD, *old[0], *new[0]], old[1] + new[1])) for new in sides]
        text = merged(BRANCH_PATH, base, *texts)
        saved, text = text, text.removeprefix("\ufeff").replace("\r\n", "\n")
        assert saved == save(text)
        assert not violations(text, BRANCH_PATH)
        listed = re.findall(r"- \*\*(S\d+)\*\* .*example.com/(\w)\)", text)
        pages = dict(listed)
        assert len(listed) == len(pages) == len(set(pages.values()))
        assert f"sources_consulted: {len(pages) + 2 + 2 * is_new_file}\n" in text
        findings = re.findall(
            r"### Finding (\d+): About (\w+)\nAs Finding \1 says of \2, see \[(S\d+)\].  \n"
            r'\*\*Quote:\*\* "On \2, Finding 2 and \[S2\] stay."\n\*\*Sources:\*\* (\[\3.*)\n(\*)?',
            text,
        )
        assert [
            (name, tuple(pages[id] for id in re.findall(r"S\d+", ids)), bool(mark))
            for _, name, _, ids, mark in findings
        ] == [OLD, *old[0], *sides[0][0], *sides[1][0]]
        conflicts = re.findall(r'to (\w+)."\]\n  Sources: A = \[(S\d+)\], B = \[(S\d+)\]', text)
        found = [(name, pages[a], pages[b]) for name, a, b in conflicts]
        assert found == old[1] + sides[0][1] + sides[1][1]


@pytest.mark.parametrize(
    ("path", "text"), [(LOG_PATH, LOG), (BRANCH_PATH, BRANCH)], ids=["log", "branch"]
)
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_damaged_notes_lose_no_new_word(path, text, data):
    ours, theirs = (
        re.sub(
            r"(?m)(?<=[a-z])[.?]$",
            lambda end, side=side: (
                f" {side}{end.start()}x." if data.draw(st.integers(0, 5)) == 5 else end[0]
            ),
            data.draw(mangled(text)),
        )
        for side in ("ours", "theirs")
    )
    try:
        result = merge(path, text, ours, theirs)
    except UnmergeableError:
        return
    for word in re.findall(r"(?:ours|theirs)\d+x", ours + theirs) if result else ():
        assert word in result.data.decode()


EDITED = A[0], "A better answer."
PREVIOUS = "## Previous Content\n\nOld notes.\n"
COMMENTED = swap(log_of([A, C]), "### Q2", "<!-- by me -->\n### Q2")


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ([A, B], [EDITED, B], [A, B, C], [EDITED, B, C]),
        ([A, B], [A, B, C], [B, D], [B, C, D]),
        ([A, B], [B], [A], []),
        ([A, B], [A, B, C], [B, A], [B, A, C]),
        ([A, B], [A, B, C], [A, D, B], [A, D, B, C]),
        ([A], [A, B], [A, (B[0], "Another answer.")], [A, B, (B[0], "Another answer.")]),
        ([A, C], [A, B, C], [A, (C[0], "Later."), D], [A, B, (C[0], "Later."), D]),
    ],
)
def test_edits_deletions_and_moves(base, ours, theirs, expected):
    text = merged(LOG_PATH, *map(log_of, (base, ours, theirs)))
    assert text.rstrip("-\n") == log_of(expected).rstrip("-\n")


def test_previous_content_comments_and_gaps_stay():
    texts = (
        log_of([A], [4]),
        log_of([A, B], [4, 5]),
        COMMENTED.replace("Q1", "Q4").replace("Q2", "Q5"),
    )
    expected = swap(log_of([A, B, C], [4, 5, 6]), "### Q6", "<!-- by me -->\n### Q6")
    assert merged(LOG_PATH, *(text + PREVIOUS for text in texts)) == expected + PREVIOUS


def test_line_ends_follow_the_side_that_changed_them():
    crlf = "\ufeff" + log_of([A, C]).replace("\n", "\r\n")
    expected = "\ufeff" + log_of([A, B, C]).replace("\n", "\r\n")
    assert merged(LOG_PATH, log_of([A]), log_of([A, B]), crlf) == expected
    mixed = C[0], "One\r\ntwo"
    assert merged(LOG_PATH, log_of([A]), log_of([A, B]), log_of([A, mixed])) == log_of(
        [A, B, mixed]
    )


@pytest.mark.parametrize("theirs", [[(A[0], "A worse answer."), D], [D]], ids=["edit", "delete"])
def test_only_what_both_changed_is_marked(theirs):
    result = merge(LOG_PATH, log_of([A]), log_of([EDITED, C]), log_of(theirs))
    assert not result.is_clean
    assert result.data.count(b"<<<<<<<") == 1
    assert Markers().sides(result.data)[0].decode() == log_of([EDITED, C, D])


def test_distant_edits_to_one_answer_merge():
    texts = [log_of([(A[0], f"{a}\n\nMiddle\n\n{z}")]) for a, z in ("az", "Az", "aZ", "AZ")]
    assert merged(LOG_PATH, *texts[:3]) == texts[3]


def test_a_join_that_would_change_a_text_is_refused():
    opened = swap(log_of([A, (B[0], "```")]), "```\n\n---\n", "```\n")
    with pytest.raises(UnmergeableError, match="would change"):
        merge(LOG_PATH, log_of([A]), opened, log_of([A, (C[0], "```\ncode\n```")], [1, 2]))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Findings 1 and 2 agree [S1, S2].", "Findings 1 and 3 agree [S1, S3]."),
        ("Findings 1-2, [S1-S2] (S2), per S2.", "Findings 1, 3, [S1-S3] (S3), per S3."),
        (r"[It](#finding-2-about-yours) \[S2\].", r"[It](#finding-3-about-yours) \[S3\]."),
        ("Finding 2, 2 of them.", "Finding 3, 2 of them."),
        ('`Finding 2 [S2]`, "Finding 2" and Galaxy S2.', None),
        ("Finding 2 in Branch 3, Branch 3's Finding 2 and [Finding 2](02-b.md).", None),
    ],
)
def test_references_in_prose(written, expected):
    theirs = swap(branch_with([OLD, YOURS]), "As Finding 2 says of yours, see [S2].", written)
    text = merged(BRANCH_PATH, branch_with([OLD]), branch_with([OLD, MINE]), theirs)
    assert f"About yours\n{expected or written}  \n" in text


def test_claims_keep_their_remarks_and_ranges_are_spelt_out():
    base, mine, yours = (
        [OLD, OLD._replace(name="older")],
        Finding("mine", ("p",)),
        Finding("yours", ("p",)),
    )
    ours = swap(branch_with([*base, mine]), "2, Finding 3\n", "2, Finding 3 (table 3)\n")
    theirs = swap(branch_with([*base, yours]), "Finding 1, Finding 2, Finding 3", "Findings 1-3")
    text = merged(BRANCH_PATH, branch_with(base), ours, theirs)
    assert text.endswith("supported: Finding 1, Finding 2, Finding 3 (table 3), Finding 4\n")


def test_one_url_stays_one_source_and_the_other_title_is_named():
    theirs = swap(
        branch_with([OLD, Finding("yours", ("m",))]), "Page m](https://", "Other](http://www."
    )
    result = merge(BRANCH_PATH, branch_with([OLD]), branch_with([OLD, MINE]), theirs)
    assert result.data.decode() == branch_with([OLD, MINE, Finding("yours", ("m",))])
    assert "[Other](http://www.example.com/m)" in result.remarks[0]


def test_the_last_conflicts_go():
    one, other = ("one", "p", "q"), ("other", "p", "q")
    texts = (
        branch_with([Finding("old", ("p", "q"))], each)
        for each in ([one, other], [one], [other], [])
    )
    assert merged(BRANCH_PATH, next(texts), next(texts), next(texts)) == next(texts)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("- **S2**", "- **S1**", "repeats a number"),
        ("Sources:** [S2]", "Sources:** [S2][S3]", "cites S3"),
    ],
)
def test_no_source_is_guessed(old, new, why):
    ours, theirs = branch_with([OLD, MINE]), swap(branch_with([OLD, YOURS]), old, new)
    with pytest.raises(UnmergeableError, match=why):
        merge(BRANCH_PATH, branch_with([OLD]), ours, theirs)


def test_what_stands_between_and_after_findings_is_not_doubled():
    def dressed(findings):
        text = re.sub(r"\n(?=### Finding [2-9])", "\n---\n\n<!-- next -->\n", branch_with(findings))
        return swap(text, "## Conflicts", "(Continue for all findings.)\n\n## Conflicts")

    texts = map(dressed, ([OLD], [OLD, MINE], [OLD, YOURS]))
    assert merged(BRANCH_PATH, *texts) == dressed([OLD, MINE, YOURS])


def test_a_finding_that_both_sides_added_is_kept_once():
    shared = Finding("shared", ("s",))
    texts = map(branch_with, ([OLD], [OLD, MINE, shared], [OLD, shared, YOURS]))
    assert merged(BRANCH_PATH, *texts) == branch_with([OLD, MINE, shared, YOURS])


def test_a_source_that_one_side_dropped_and_the_other_cites_is_a_conflict():
    texts = [OLD, MINE], [OLD], [OLD, MINE, Finding("yours", ("m",))]
    result = merge(BRANCH_PATH, *map(branch_with, texts))
    assert not result.is_clean
    assert b"example.com/m" in result.data


def test_the_new_numbers_are_named():
    result = merge(LOG_PATH, *map(log_of, ([A], [A, B], [A, C, D])))
    assert result.summary() == ["their Q2-3 is now Q3-4"]
