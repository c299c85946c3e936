"""Finds the verbatim quotes. They are found first, since one may hold anything, labels too."""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import QuoteLine
from research_lint.lint.core.spans import Span, trim
from research_lint.lint.markdown.inline import MASK, Label, is_exact, label_pattern

LINE_START = r"\n[ \t>]*+(?:[-*+][ \t]+)?"
POSITION = re.compile(r"Position[ \t]([A-Z])\b")

_QUOTE_WORDS = (
    r"(?:(?:Verbatim|Exact|Direct) )?Quot(?:es?|ation)(?: ?[0-9]+| ?[(\[][^)\]\n]{1,30}[)\]])?"
)
QUOTE_LABEL = re.compile(LINE_START + r"(?=[*_]*+[QqVvEeDd])" + label_pattern(_QUOTE_WORDS), re.M)
_LABEL_IN_LINE = re.compile(r"(?P<label>\*\*Quote:\*\*)(?<= \*\*Quote:\*\*)(?=[ \t]*[\"“])")
_KNOWN_HEADING = r"\n#+[ \t]*[*_]*(?:Finding|Conflict|Sources)"
_SOURCES_LINE = LINE_START + r"[*_]*Sources?[*_]*:[*_ \t]*(?:\[S?[0-9]|S[0-9]|A\b|Position)"
_SURE_PART = rf"{LINE_START}(?:\*\*|__)(?:Quote|Sources?[:*_]|INSUFFICIENT)|{_KNOWN_HEADING}"
_LIKELY_PART = re.compile(rf"{_SURE_PART}|{_SOURCES_LINE}|{LINE_START}Quote:[ \t]*[\"“]")
# How far past a quote's likely end its real end is looked for.
_LOOK_AHEAD = 5000
_MARKS_AHEAD = 12
_NO_WORDS = r"(?i)[\s.…?\[\]()–—-]*+(?:n/a|no (?:\w+ )?quote\b.*|tbd)?[\s.\])]*"
_LINE_TAIL = r"(?m)(?:[^\w\n]|_|S[0-9]+|\([^()\n]*\))*+$"
_NEXT_POSITION = re.compile(rf"Position[ \t][A-Z][*_ ]*[:(\[]|{_SOURCES_LINE}|{_KNOWN_HEADING}")
_LEAD_TO_QUOTE = re.compile(r"[^\n\"“„«「]{0,120}?\s*+[>*_ \t-]*+(?=[\"“„«「]|(?<!\w)['‘])")
_DOUBLE_MARK = re.compile(r"[\"“”„«»「」]")
_SINGLE_QUOTED = re.compile(r"[\s>*_]*+(['‘].+['’])(?![^\W_])")
_BEFORE_OPENER = frozenset(" \t\n([{—–")
_BETWEEN_QUOTES = re.compile(r"(?:[\s>*_,;./…+-]|and\b|[(\[]+S[0-9]+[)\]]+)*+")
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")


def read_quote_lines(text: str, start: int, end: int) -> list[QuoteLine]:
    """Every Quote label in `text[start:end]` with its quotes. Code is masked in `text`."""
    labels = {match.span("label"): False for match in _LABEL_IN_LINE.finditer(text, start, end)}
    for match in QUOTE_LABEL.finditer(text, start, end):
        labels[match.span("label")] = is_exact(match["label"], "Quote")
    lines: list[QuoteLine] = []
    stop = 0
    for span, exact in sorted(labels.items()):
        if lines and span[0] < lines[-1].end:
            continue
        if stop < span[1]:
            following = _LIKELY_PART.search(text, span[1], end)
            stop = following.start() if following else end
        quotes, is_closed = _quotes_after_label(text, span[1], stop)
        if not is_closed:
            # The line that looked like the next label may be the source's own words.
            limit = min(stop + _LOOK_AHEAD, end)
            sure = re.compile(_SURE_PART).search(text, stop, limit)
            longer, is_closed = _quotes_after_label(text, span[1], sure.start() if sure else limit)
            quotes = longer if is_closed else quotes
        if quotes and _is_paraphrase(text, span[1], quotes, stop):
            quotes = []
        if quotes:
            lines.append(QuoteLine(Label(span, exact), quotes, quotes[-1][1]))
        else:
            words = trim(text, span[1], stop)[0]
            paragraph = _PARAGRAPH_END.search(text, words, stop)
            lines.append(
                QuoteLine(Label(span, exact), [], paragraph.start() if paragraph else stop)
            )
    return lines


def read_position_quotes(text: str, start: int, end: int) -> Iterator[Span]:
    """The quotes that follow `Position A` and its like."""
    done = stop = start
    for position in POSITION.finditer(text, start, end):
        if position.start() < done:
            continue
        opening = _LEAD_TO_QUOTE.match(text, position.end(), end)
        if not opening or POSITION.search(opening[0]):
            continue
        if stop < opening.end():
            following = _NEXT_POSITION.search(text, opening.end(), end)
            stop = following.start() if following else end
        quotes, _ = _quotes_after_label(text, opening.end(), stop)
        done = quotes[-1][1] if quotes else stop
        yield from quotes


def _is_paraphrase(text: str, start: int, quotes: list[Span], stop: int) -> bool:
    """Whether the marks only enclose a term in the writer's own sentence."""
    lead = text[start : quotes[0][0]]
    has_lead = len(lead) > 3 and re.search(r"[^\W_]{3}[^:,]*\Z", lead[-200:]) and ":" not in lead
    return bool(has_lead) and not re.compile(_LINE_TAIL).match(text, quotes[-1][1], stop)


def _quotes_after_label(text: str, start: int, stop: int) -> tuple[list[Span], bool]:
    """The quotes, and whether every mark that opens one is closed by `stop`."""
    if single := _SINGLE_QUOTED.match(text, start, stop):
        return [single.span(1)], True
    marks = _DOUBLE_MARK.finditer(text, start, stop)
    first = next(marks, None)
    if first is None or text[start : first.start()].strip(" \t\n>").count("\n") > 1:
        return [], True
    quotes: list[Span] = []
    opened, depth = first.start(), 1
    closed = aside = passed = 0
    for mark in marks:
        at = mark.start()
        passed = 0 if depth else passed + 1
        if not depth and (passed > _MARKS_AHEAD or (aside and "\n" in text[closed:at])):
            break
        if depth > _MARKS_AHEAD:
            return [], False
        if not _opens(text, at):
            if aside:
                aside -= 1
            elif depth or "\n\n" not in text[closed:at]:
                closed, depth = at + 1, max(depth - 1, 0)
        elif depth:
            depth += 1
        elif not aside and _BETWEEN_QUOTES.fullmatch(text, closed, at):
            quotes.append((opened, closed))
            opened, depth = at, 1
        else:
            # A remark's own quotation, unless a spare closing mark shows that the quote goes on.
            aside += 1
    if closed > opened:
        quotes.append((opened, closed))
    return [quote for quote in quotes if _has_words(text[quote[0] + 1 : quote[1] - 1])], not depth


def _has_words(quoted: str) -> bool:
    return len(quoted) > 60 or MASK in quoted or not re.fullmatch(_NO_WORDS, quoted)


def _opens(text: str, at: int) -> bool:
    """Whether the mark at `at` opens a quotation. `5"` and `x="y"` don't."""
    if text[at] in "„«「":
        return True
    if text[at] not in '"“':
        return False
    follows_space = text[at - 1] in _BEFORE_OPENER
    return follows_space and text[at + 1 : at + 2] not in ("", " ", "\t", "\n", "]")
