"""The guard before every edit of a note: apply it, parse the result and compare verbatim text."""

from collections.abc import Iterable
from typing import Literal

from research_lint.lint.core.convention import File, Model
from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span
from research_lint.lint.engine.load import Loader, readable
from research_lint.lint.fixing.edits import apply_edits


def texts_at(model: Model, spans: Iterable[Span]) -> list[str]:
    """The texts without the blank lines around them."""
    return [words for span in spans if (words := model.document[span].strip())]


def guarded(
    loader: Loader,
    file: File,
    before: tuple[bytes, Model],
    edits: Iterable[Edit],
    *,
    expected: list[str] | Literal["same", "any"] = "same",
    keeps_doubt: bool = False,
) -> tuple[bytes, Model] | None:
    """The edited bytes and their model. None if the verbatim texts are then not as `expected`.

    With `keeps_doubt`, what may be verbatim must stay so too, or the next fix could change it.
    """
    data, model = before
    data = apply_edits(data.decode(), edits).encode()
    after = readable(loader.parse(file, data, model.kind))
    if after is None:
        return None
    verbatim = texts_at(after, after.verbatim())
    if expected == "same":
        expected = texts_at(model, model.verbatim())
    if expected != "any" and verbatim != expected:
        return None
    if keeps_doubt and (doubtful := set(texts_at(model, model.maybe_verbatim()))):
        protected = [*texts_at(after, after.maybe_verbatim()), *verbatim]
        joined = "\0".join(protected)
        if not all(text in joined for text in doubtful.difference(protected)):
            return None
    return data, after
