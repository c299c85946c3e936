"""Runs a rule's case: as LF, as CRLF and with a BOM, then through `--fix` twice.

In a case's text, `▸` marks where each violation starts. A violation is written as its rule, the
kind of its fix if it has one, and a part of its message: `L6 safe: expected Q2`.
"""

import re

import pytest

from research_lint.lint import api
from research_lint.lint.cli.registry import request_here
from research_lint.lint.fixing.run import fix
from support import read_tree, write_tree

SAVED_AS = {
    "lf": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
}


def case(name, given, *violations, fixed=None):
    return pytest.param(given, violations, fixed, id=name)


def cases(*params):
    return pytest.mark.parametrize(("given", "violations", "fixed"), params)


def _label(violation):
    words = violation.rule, "warning" if violation.severity == "warning" else None, violation.fix
    return " ".join(filter(None, words))


def _compare(reported, expected, places):
    """`places` are those of `expected`."""
    assert len(places) == len(expected), "expected one ▸ for each violation"
    heads = [item.partition(": ") for item in expected]
    wanted = [(head, place) for (head, _, _), place in zip(heads, places, strict=True)]
    got = [(_label(v), (v.line, v.column) if v.line else v.path) for v in reported]
    assert got == wanted, [violation.message for violation in reported]
    for violation, (_, _, words) in zip(reported, heads, strict=True):
        assert words
        assert words in violation.message


def check_text_case(path, given, violations, fixed):
    """`fixed` is the text after all fixes. Without it, nothing may change."""
    pieces = given.split("▸")
    text = "".join(pieces)
    before = ["".join(pieces[: n + 1]) for n in range(len(pieces) - 1)]
    places = [(lead.count("\n") + 1, len(lead.rpartition("\n")[2]) + 1) for lead in before]
    for save in SAVED_AS.values():
        report = api.check_text(save(text), path)
        assert sum(report.checked) == 1 or report.violations
        _compare(report.violations, violations, places)
        for unsafe in (True, False):
            result = api.fix_text(save(text), path, unsafe=unsafe)
            assert not result.report.failures
            kinds = {violation.fix for violation in report.violations}
            if unsafe or "unsafe" not in kinds:
                assert result.text == save(text if fixed is None else fixed)
            elif "safe" not in kinds:
                assert result.text == save(text)
            left = {violation.fix for violation in result.report.violations}
            assert left <= ({None} if unsafe else {None, "unsafe"})
            assert api.fix_text(result.text, path, unsafe=unsafe).text == result.text


def check_tree_case(given, violations, fixed):
    """Files are listed by path. A violation is `path | R3 safe: message`."""
    write_tree(".", {path: f"Text of {path}\n" for path in given})
    original = read_tree(".")
    split = [re.split(r" \| ", violation, maxsplit=1) for violation in violations]
    report = api.check_paths()
    _compare(report.violations, [rest for _, rest in split], [path for path, _ in split])
    request = request_here()
    if "safe" not in {violation.fix for violation in report.violations}:
        fix(request, unsafe=False)
        assert read_tree(".") == original
    for _ in range(2):
        after = fix(request, unsafe=True)
        assert not after.failures
        assert not any(violation.fix for violation in after.violations)
        ends = given if fixed is None else fixed
        assert read_tree(".") == {
            end: original[start] for start, end in zip(given, ends, strict=True)
        }
