"""Fixes one file's text, in bounded passes, and checks that no verbatim word changed."""

from typing import TYPE_CHECKING, NamedTuple

from research_lint.lint.conventions.kinds import Unreadable
from research_lint.lint.core.violation import Violation
from research_lint.lint.engine.check import check_model
from research_lint.lint.engine.job import Job
from research_lint.lint.engine.load import read_model
from research_lint.lint.fixing.edits import apply_edits, compatible

if TYPE_CHECKING:
    from research_lint.lint.conventions.branch.model import Branch
    from research_lint.lint.conventions.log.model import Log

MOST_PASSES = 12


class FixedText(NamedTuple):
    data: bytes
    fixed: tuple[Violation, ...] = ()
    failure: str | None = None
    """Why the text was left as it was."""


def fix_text(job: Job, original: bytes, *, unsafe: bool) -> FixedText:
    model = read_model(job, original)
    if model is None or isinstance(model, Unreadable):
        return FixedText(original)
    words, kind = verbatim_words(model), model.kind
    data = original
    fixed: list[Violation] = []
    for _ in range(MOST_PASSES):
        found = check_model(job, model).found
        offered = [fix for v, fix in found if fix and v.is_fixable(unsafe=unsafe)]
        # The safe fixes go first: they may leave an unsafe one nothing to do.
        offered = [fix for fix in offered if fix.safe] or offered
        chosen = compatible(offered, len(model.document.text))
        if not chosen:
            return FixedText(data, tuple(fixed))
        applied = set(map(id, chosen))
        # Nothing shows a mended line, and a large run would hold them all.
        fixed += [v._replace(excerpt="", identity="") for v, fix in found if id(fix) in applied]
        data = apply_edits(data.decode(), (edit for fix in chosen for edit in fix.edits)).encode()
        del model, found  # A large file's model is better freed before the next is built.
        model = read_model(job, data, kind)
        if isinstance(model, Unreadable):
            return FixedText(original, failure=f"once fixed it would be unreadable: {model.reason}")
        if model is None or not keeps_words(model, words):
            return FixedText(
                original,
                failure="a fix would have changed verbatim text. This is a bug: please report it",
            )
    return FixedText(
        original,
        failure=f"its fixes didn't settle in {MOST_PASSES} passes. This is a bug: please report it",
    )


def keeps_words(model: "Log | Branch | Unreadable | None", words: list[str]) -> bool:
    """The guard before every write: whether `model` can be read and has these verbatim texts."""
    return not (model is None or isinstance(model, Unreadable)) and verbatim_words(model) == words


def verbatim_words(model: "Log | Branch") -> list[str]:
    """The verbatim texts, without the blank lines that set them off."""
    return [words for span in model.verbatim() if (words := model.document[span].strip())]
