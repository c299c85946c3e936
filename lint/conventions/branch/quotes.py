"""Finds the verbatim quotes. They are found first, since one may hold anything, labels too."""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import QuoteLine
from research_lint.lint.core.spans import Span, trim
from research_lint.lint.markdown.inline import Label, is_exact, label_pattern

LINE_START = r"\n[ \t>]*+(?:[-*+][ \t]+)?"
SOURCES_WORDS = r"Sources?|Source\(s\)|Source IDs?|Citations?|References?|Refs?"
POSITION = re.compile(r"Position[ \t]([A-Z])\b")
MARKS = '"“”„«»「」'
"""The double quotation marks. Writers mix them, so any may close a quote that another opened."""
_RARE_MARKS = {"‹": "‹›", "›": "‹›", "『": "『』", "＂": "＂"}
"""Marks that count only in a quote that opens with one: `Edit › Copy` closes nothing."""
ALL_MARKS = f"{MARKS}‹›『』＂"
ANY_MARK = f"[{ALL_MARKS}]"
LINE_TAIL = r"(?:\([^()\n]*\)|[^\w\n]|_|S[0-9]+)*+"
"""What may follow a quote on its last line: punctuation, S-IDs and remarks in parentheses."""
SOURCES_LABEL = rf"(?i:{SOURCES_WORDS})[*_]* ?:"

_QUOTE_WORDS = (
    r"(?:(?:Verbatim|Exact|Direct) )?Quot(?:es?|ation)(?: ?[0-9]+| ?[(\[][^)\]\n]{1,30}[)\]])?"
)
QUOTE_LABEL = "(?m)" + LINE_START + label_pattern(_QUOTE_WORDS)
_LABEL_IN_LINE = rf"(?<= )(\*\*Quote:\*\*)(?=[ \t]*{ANY_MARK})"
# Nearly every quote is on one line, holds no other mark and is followed by what the template has
# next. The searches for labels capture such a quote, and only the rest need their marks paired.
_PLAIN = rf"[\"“][^{MARKS}\n]*+[\"”]"
_MAY_BE_LABEL = re.compile(
    rf"\n(?:(\*\*Quote:\*\*) ({_PLAIN})(?=\s*\n\*\*Sources:)"
    r"|(?=[ \t>*_+-]*+(?i:quot|verbatim|exact |direct )))"
)
_POSITION_LABEL = re.compile(
    rf"Position[ \t][A-Z]\b(?:: ({_PLAIN})(?=\] vs \[Position [A-Z]:|\]\s*\n *Sources: A\b))?"
)
_KNOWN_HEADING = r"\n#+[ \t]*[*_]*(?:Finding|Conflict|Sources)"
_SOURCES_LINE = LINE_START + r"[*_]*Sources?[*_]*:[*_ \t]*(?:\\?\[S?[0-9]|S[0-9]|A\b|Position)"
_SURE_PART = rf"{LINE_START}(?:\*\*|__)(?:Quote|Sources?[:*_]|INSUFFICIENT)|{_KNOWN_HEADING}"
LIKELY_PART = rf"{_SURE_PART}|{_SOURCES_LINE}|{LINE_START}Quote:[ \t]*(?:{ANY_MARK}|['‘])"
_NEXT_POSITION = rf"Position[ \t][A-Z][*_ ]*[:(\[]|{_SOURCES_LINE}|{_KNOWN_HEADING}"
_LABEL_FOLLOWS = rf"{LINE_TAIL}[\s>*_+-]*+(?:{SOURCES_LABEL}|(?i:{_QUOTE_WORDS})[*_]* ?:|vs\b)"
# These two bound the search for the end of a quote, which keeps its time linear.
_LOOK_AHEAD = 5000
_MARKS_AHEAD = 12
_NO_WORDS = re.compile(r"(?i)[\s.…?\[\]()–—-]*+(?:n/a|no (?:\w+ )?quote\b[^\n\0]*|tbd)?[\s.\])]*")
_OPENER = r"[\"“„«「『＂]|(?<!\w)['‘‚’]|(?<=[\s:*_\[(])[”»›‹]\S"
_LEAD_TO_QUOTE = rf"[^\n\"“„«「『＂]{{0,120}}?\s*+[>*_ \t-]*+(?={_OPENER})"
_SINGLE_QUOTED = r"[\s>*_]*+(['‘’].+['’]|‚.+[‘’])(?![^\W_])"
_FIRST_MARK = rf"[\s>*_]*+([‹›『＂])|[^{MARKS}]*+(.)"
_BEFORE_OPENER = frozenset(" \t\n([{—–")
_BETWEEN_QUOTES = r"(?:[\s>*_,;./…+-]|and\b|[\\(\[]+S[0-9]+[\\)\]]+)*+"


def read_quote_lines(text: str, start: int, end: int) -> list[QuoteLine]:
    """Every Quote label in `text[start:end]` with its quotes. Code is masked in `text`."""
    labels = list(_MAY_BE_LABEL.finditer(text, start, end))
    if " **Quote:**" in text:
        labels += re.compile(_LABEL_IN_LINE).finditer(text, start, end)
        labels.sort(key=re.Match.start)
    lines: list[QuoteLine] = []
    done = stop = 0
    for match in labels:
        if match.start() < done:
            continue
        if match.lastindex == 2 and _has_words(text, quote := match.span(2)):
            done = quote[1]
            lines.append(QuoteLine(Label(match.span(1), True), [quote], done))
            continue
        if text[match.start()] != "\n":
            label = Label(match.span(1), False)
        elif near := re.compile(QUOTE_LABEL).match(text, match.start(), end):
            label = Label(near.span("label"), is_exact(near["label"], "Quote"))
        else:
            continue
        after = label.span[1]
        if stop < after:
            stop = _find(LIKELY_PART, text, after, end)
        quotes = _read_quotes(text, after, stop, end)
        if quotes and not _is_paraphrase(text, after, quotes, stop):
            done = quotes[-1][1]
        else:
            quotes, done = [], _find(r"\n[ \t]*\n", text, trim(text, after, stop)[0], stop)
        lines.append(QuoteLine(label, quotes, done))
    return lines


def read_position_quotes(text: str, start: int, end: int) -> tuple[list[Span], list[int]]:
    """The quotes that follow `Position A` and its like, and the marks there that open none."""
    found: list[Span] = []
    unclosed = []
    done = stop = start
    for label in _POSITION_LABEL.finditer(text, start, end):
        if label.start() < done:
            continue
        if label[1] and _has_words(text, label.span(1)):
            found.append(label.span(1))
            continue
        lead = re.compile(_LEAD_TO_QUOTE).match(text, label.start() + len("Position A"), end)
        if not lead or POSITION.search(lead[0]):
            continue
        if stop < lead.end():
            stop = _find(_NEXT_POSITION, text, lead.end(), end)
        quotes = _read_quotes(text, lead.end(), stop, end)
        done = quotes[-1][1] if quotes else stop
        found += quotes
        unclosed += [] if quotes else [lead.end()]
    return found, unclosed


def is_closed(text: str, quote: Span) -> bool:
    """Whether every mark that opens a quotation in `quote` is closed in it."""
    return _quotes_before(text, *quote)[1]


def _find(pattern: str, text: str, start: int, end: int) -> int:
    match = re.compile(pattern).search(text, start, end)
    return match.start() if match else end


def _is_paraphrase(text: str, start: int, quotes: list[Span], stop: int) -> bool:
    """Whether the marks only enclose a term in the writer's own sentence."""
    lead = text[start : quotes[0][0]]
    has_lead = len(lead) > 3 and re.search(r"[^\W_]{3}[^:,]*\Z", lead[-200:]) and ":" not in lead
    if not has_lead:
        return False
    return not re.compile(f"(?m){LINE_TAIL}$").match(text, quotes[-1][1], stop)


def _read_quotes(text: str, start: int, stop: int, end: int) -> list[Span]:
    """The quotes after a label. `stop` is the next line that looks like a label or a heading.

    If a quote is still open there, that line may be the source's own words.
    """
    quotes, closed = _quotes_before(text, start, stop)
    limit = min(stop + _LOOK_AHEAD, end)
    if closed or not (nested := _nested_quote(text, start, stop, limit)):
        return quotes
    if (sure := _find(_SURE_PART, text, stop, limit)) >= nested[1]:
        longer, closed = _quotes_before(text, start, sure)
        return longer if closed else quotes
    # A bold label or a finding's heading is inside. Unless the mark ends the quote as a quote
    # should end, it is likelier that the writer forgot one mark and added another.
    last_line = text.rfind("\n", 0, nested[1])
    closes_another = (
        re.compile(QUOTE_LABEL).match(text, last_line) and text[nested[1] - 2] not in MARKS
    )
    if closes_another or not re.compile(_LABEL_FOLLOWS).match(text, nested[1], end):
        return quotes
    return [quote for quote in quotes if quote[1] <= nested[0]] + [nested]


def _marks(text: str, start: int, stop: int) -> Iterator[tuple[int, bool]]:
    """The quotation marks from the first one on, each with whether it opens a quotation."""
    first = re.compile(_FIRST_MARK).match(text, start, stop)
    if not first:
        return
    style = text[first.end() - 1]
    yield first.end() - 1, True
    for mark in re.compile(f"[{_RARE_MARKS.get(style, MARKS)}]").finditer(text, first.end(), stop):
        at = mark.start()
        if mark[0] in "„「『«‹":
            yield at, mark[0] + style not in ("«»", "‹›")
        else:
            # The same mark opens and closes, so its place decides. `5"` and `x="y"` open nothing.
            may_open = mark[0] in f'"“{style}' and text[at - 1] in _BEFORE_OPENER
            yield at, may_open and text[at + 1 : at + 2] not in ("", " ", "\t", "\n", "]")


def _nested_quote(text: str, start: int, stop: int, limit: int) -> Span | None:
    """The quote that is open at `stop`, if a mark closes it when all the inner ones are paired."""
    opened = depth = 0
    for at, opens in _marks(text, start, limit):
        opened = opened if depth else at
        depth = depth + 1 if opens else max(depth - 1, 0)
        if at >= stop and not depth:
            return opened, at + 1
        if depth > _MARKS_AHEAD or opened >= stop:
            break
    return None


def _quotes_before(text: str, start: int, stop: int) -> tuple[list[Span], bool]:
    """The quotes, and whether every mark that opens one is closed by `stop`."""
    if single := re.compile(_SINGLE_QUOTED).match(text, start, stop):
        return [single.span(1)], True
    marks = _marks(text, start, stop)
    opened, _ = next(marks, (stop, False))
    if opened == stop or text[start:opened].strip(" \t\n>").count("\n") > 1:
        return [], True
    quotes: list[Span] = []
    depth = 1
    closed = aside = passed = 0
    for at, opens in marks:
        passed = 0 if depth else passed + 1
        if not depth and (passed > _MARKS_AHEAD or (aside and "\n" in text[closed:at])):
            break
        if depth > _MARKS_AHEAD:
            return [], False
        if not opens:
            if aside:
                aside -= 1
            elif depth or "\n\n" not in text[closed:at]:
                closed, depth = at + 1, max(depth - 1, 0)
        elif depth:
            depth += 1
        elif not aside and re.compile(_BETWEEN_QUOTES).fullmatch(text, closed, at):
            quotes.append((opened, closed))
            opened, depth = at, 1
        else:
            # A quotation in a remark, unless a spare closing mark shows that the quote goes on.
            aside += 1
    if closed > opened:
        quotes.append((opened, closed))
    return [quote for quote in quotes if _has_words(text, quote)], not depth


def _has_words(text: str, quote: Span) -> bool:
    start, end = quote
    return end - start > 62 or not _NO_WORDS.fullmatch(text, start + 1, end - 1)
