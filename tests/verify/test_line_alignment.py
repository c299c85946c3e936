from hypothesis import given
from hypothesis import strategies as st

from research_lint.lint.conventions.line_references.reader import references_in
from research_lint.lint.verify.lines.alignment import align, only_start

LINES = st.lists(st.sampled_from(["", "}", "a", "b", "c", "ab"]), max_size=12)


@given(LINES, LINES)
def test_only_equal_lines_are_paired_and_each_once(old, new):
    pairs = align(old, new)
    assert all(old[a] == new[b] for a, b in pairs.items())
    assert len(set(pairs.values())) == len(pairs)


@given(st.data(), st.lists(st.lists(st.sampled_from(["", "}", "return"]), max_size=3), max_size=6))
def test_lines_follow_their_function_when_functions_are_reordered_or_removed(data, bodies):
    functions = [[f"def f{n}", *body, f"end f{n}"] for n, body in enumerate(bodies)]
    labelled = [[(n, at, line) for at, line in enumerate(f)] for n, f in enumerate(functions)]
    kept = data.draw(st.permutations(labelled))[data.draw(st.integers(0, 2)) :]
    old, new = ([item for function in version for item in function] for version in (labelled, kept))
    expected = {at: new.index(item) for at, item in enumerate(old) if item in new}
    assert align([item[2] for item in old], [item[2] for item in new]) == expected


@given(LINES.filter(any), LINES)
def test_the_only_start_of_a_block(block, lines):
    starts = [at for at in range(len(lines)) if lines[at : at + len(block)] == block]
    is_known = len(starts) == 1 and set(block) - {"", "}"}
    assert only_start(block, lines) == (starts[0] if is_known else None)


@given(st.lists(st.sampled_from([*"[]()`/:,- ", "a.py", ":12", "#L3", "](", "://", "7"])))
def test_the_numbers_that_a_fix_would_replace_are_those_that_were_read(pieces):
    line, done = "".join(pieces), 0
    for mention in (one for reference in references_in(line) for one in reference.mentions):
        assert mention.span[0] >= done
        assert line.startswith(mention.path, mention.span[0])
        done = mention.span[1]
        for first, last, spans in mention.ranges:
            assert [int(line[a:b]) for a, b in spans] == [first, last][: len(spans)]
