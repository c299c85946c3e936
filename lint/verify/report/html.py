"""The report as one HTML page, with no script and nothing to load."""

import re
from collections.abc import Iterable, Iterator

from research_lint.lint.core.messages import plural
from research_lint.lint.core.paths import base_name
from research_lint.lint.markdown.inline import code_spans
from research_lint.lint.verify.report import wording
from research_lint.lint.verify.report.elements import Content, Html, tag
from research_lint.lint.verify.report.model import (
    BranchFile,
    Conflict,
    Finding,
    Quote,
    Source,
    Topic,
    standings,
)
from research_lint.lint.verify.report.numbers import numbers_in
from research_lint.lint.verify.report.style import STYLE

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
# A grid's size is findings times sources, and a wider one could not be read anyway.
_MOST_COLUMNS = 60
_MARKS = {
    "found": ("✓", "quote found here"),
    "not_found": ("✕", "quote not found"),
    "unverified": ("?", "not checked"),
    "cited": ("•", "also cited"),
}


def render(topics: list[Topic], today: str) -> str:
    title = topics[0].title if len(topics) == 1 else plural(len(topics), "topic")
    contents = (
        tag("li", tag("a", topic.title, href=f"#t{number}"), _bar(topic))
        for number, topic in enumerate(topics)
    )
    body = tag(
        "main",
        tag("nav", tag("ul", contents), aria_label="Topics") if len(topics) > 1 else None,
        (_topic(topic, f"t{number}") for number, topic in enumerate(topics)),
        tag("footer", f"Made by research-lint on {today}. A found quote does not prove its claim."),
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{tag('title', f'Evidence: {title}')}<style>{STYLE}</style></head>\n"
        f"<body>{body}</body></html>\n"
    )


def _bar(topic: Topic) -> Html:
    parts = standings(topic).items()
    return tag("div.bar", (tag(f"i.{name}", style=f"flex:{n}") for name, n in parts if n))


def _topic(topic: Topic, id: str) -> Html:
    counts, advice = standings(topic), wording.advice(topic)
    conflicts = plural(len(topic.conflicts), "conflict")
    header = tag(
        "header",
        tag("p.eyebrow", "Evidence report"),
        tag("h1", topic.title, dir="auto"),
        tag("p.query", topic.query, dir="auto") if topic.query else None,
        tag(
            "p.facts",
            tag(f"span.pill{'.weak' if topic.is_stale else ''}", wording.freshness(topic)),
            tag("span", plural(sum(counts.values()), "finding")),
            tag("a", conflicts, href=f"#{id}-conflicts")
            if topic.conflicts
            else tag("span", conflicts),
            tag("code", topic.path),
        ),
        _bar(topic),
        tag(
            "ul.counts",
            (
                tag(
                    f"li.{name}{'' if count else '.none'}",
                    tag("b", str(count)),
                    f" {name}",
                    tag("small", wording.MEANINGS[name]),
                )
                for name, count in counts.items()
            ),
        ),
        (tag("p.notice.disputed", tag("b", "Left out: "), line) for line in topic.omissions),
        tag("p.notice", _with_code(advice)) if advice else None,
    )
    files = [(file, f"{id}-b{number}") for number, file in enumerate(topic.branches)]
    overview = tag("h2", "Findings and their sources"), (_grid(*file) for file in files), _key()
    heading = tag("h2", "Conflicts", id=f"{id}-conflicts")
    return tag(
        "article",
        header,
        tag("section", overview) if files else None,
        tag("section", heading, map(_conflict, topic.conflicts)) if topic.conflicts else None,
        (_branch_file(*file) for file in files),
        id=id,
    )


def _key() -> Html:
    marks = (tag("span", tag(f"b.mark.{k}", sign), words) for k, (sign, words) in _MARKS.items())
    return tag("p.key", marks, tag("span", tag("mark.number", "12"), " number in no quote"))


def _grid(file: BranchFile, id: str) -> Html:
    sources = file.sources[:_MOST_COLUMNS]
    names = (
        tag("th", tag("a", one.id, href=f"#{id}-{one.id}", title=one.title), scope="col")
        for one in sources
    )
    head = tag("tr", tag("th", tag("a", file.title, href=f"#{id}"), scope="col"), names)
    rows = (
        tag(
            "tr",
            tag(
                "th",
                tag(
                    "a",
                    _pill(finding),
                    tag("span", _claim(finding), dir="auto"),
                    href=f"#{id}-f{number}",
                ),
                scope="row",
            ),
            _cells(finding, sources),
        )
        for number, finding in enumerate(file.findings)
    )
    more = (
        f"The grid has the first {_MOST_COLUMNS} sources. Each finding below lists all of its own."
    )
    return tag(
        "div.grid",
        tag("table", tag("thead", head), tag("tbody", rows)),
        tag("p.key", more) if len(file.sources) > len(sources) else None,
        tabindex="0",
    )


def _cells(finding: Finding, sources: list[Source]) -> Iterator[Html]:
    kinds = dict.fromkeys(finding.sources, "cited")
    # A quote needs only one of its sources, so a miss counts only if it was found in none.
    for worse in ("unverified", "found", "not_found"):
        for quote in (quote for quote in finding.quotes if quote.verdict == worse):
            kinds |= {id: worse for id, verdict in quote.sources.items() if verdict == worse}
    for source in sources:
        if kind := kinds.get(source.id):
            sign, words = _MARKS[kind]
            label = f"{source.id}: {words}"
            yield tag("td", tag(f"b.mark.{kind}", sign, title=label, role="img", aria_label=label))
        else:
            yield tag("td")


def _pill(finding: Finding) -> Html:
    return tag(f"span.pill.{finding.standing}", finding.standing)


def _with_code(text: str, numbers: Iterable[str] = ()) -> Iterator[Content]:
    """`text` with its code spans set as code, and with `numbers` marked."""
    marked, done = set(numbers), 0

    def plain(piece: str) -> Iterator[Content]:
        at = 0
        for (start, end), number in numbers_in(piece):
            if number in marked:
                yield piece[at:start], tag("mark.number", number, title="No quote has this number")
                at = end
        yield piece[at:]

    for start, end in code_spans(text):
        yield plain(text[done:start]), tag("code", plain(text[start:end].strip("`")))
        done = end
    yield plain(text[done:])


def _claim(finding: Finding) -> Content:
    return _with_code(finding.claim, finding.unquoted_numbers)


def _branch_file(file: BranchFile, id: str) -> Html:
    titles = {source.id: source.title for source in file.sources}
    return tag(
        "section",
        tag("h2", tag("bdi", file.title), " ", tag("code", base_name(file.path), title=file.path)),
        (_finding(finding, titles, id, number) for number, finding in enumerate(file.findings)),
        tag("ul.sources", (_source(source, id) for source in file.sources)),
        id=id,
    )


def _finding(finding: Finding, titles: dict[str, str], file_id: str, number: int) -> Html:
    cited = (
        tag("a.chip", tag("b", id), f" {titles[id][:60]}", href=f"#{file_id}-{id}")
        if id in titles
        else tag("span.chip", tag("b", id), " is not in the list")
        for id in finding.sources
    )
    verdicts = (
        (
            tag("dt", "Verifier"),
            tag(
                "dd",
                tag("b", f"{wording.verdict_of(one).capitalize()}. ", title=one.path),
                _with_code(one.explanation),
            ),
        )
        for one in finding.verifications
    )
    return tag(
        f"div.card.{finding.standing}",
        tag(
            "p.facts",
            _pill(finding),
            tag("span", f"{wording.name_of(finding)}, line {finding.line}"),
        ),
        tag("h3", _claim(finding), dir="auto"),
        tag("p.reasons", " ".join(finding.reasons)) if finding.reasons else None,
        map(_quote, finding.quotes),
        tag(
            "dl",
            tag("dt", "Sources"),
            tag("dd", cited if finding.sources else "None"),
            tag("dt", "Gate"),
            tag("dd", (gate := wording.gate(finding))[0].upper() + gate[1:]),
            verdicts,
        ),
        id=f"{file_id}-f{number}",
    )


def _quote(quote: Quote) -> Html:
    """The quote as the note has it, and under it the source's own text if that adds something."""
    pieces = [tag("mark", text) if n % 2 else text for n, text in enumerate(quote.passage)]
    changes = re.split(r"(?s)\[-(.{0,2000}?)-\]|\{\+(.{0,2000}?)\+\}", quote.closest or "")
    closest = [text and tag(("span", "del", "ins")[n % 3], text) for n, text in enumerate(changes)]
    return tag(
        "figure",
        tag("blockquote", f"“{quote.text}”", dir="auto"),
        tag(
            "figcaption",
            tag(f"b.mark.{quote.verdict}", _MARKS[quote.verdict][0], aria_hidden="true"),
            wording.outcome(quote),
        ),
        tag("p.passage", pieces, dir="auto") if pieces else None,
        tag("p.passage", tag("small", "Closest passage: "), closest, dir="auto")
        if quote.closest
        else None,
    )


def _source(source: Source, file_id: str) -> Html:
    is_web = re.fullmatch(r"(?ai)https?://\S+", source.url) and source.url.isprintable()
    title = tag("a", source.title, href=source.url, rel="noreferrer") if is_web else source.title
    facts = [source.type, "primary" if source.is_primary else "", source.url]
    return tag(
        "li",
        tag("b", source.id),
        tag(
            "span",
            tag("bdi", title),
            tag("small", " · ".join(filter(None, facts))),
            tag("span.pill.disputed", f"gone: {source.dead}") if source.dead else None,
        ),
        id=f"{file_id}-{source.id}",
    )


def _conflict(conflict: Conflict) -> Html:
    sides = (
        tag("div", tag("p.eyebrow", f"Position {letter}"), map(_quote, quotes))
        for letter, quotes in conflict.positions.items()
    )
    return tag(
        "div.card",
        tag("div.sides", sides) if conflict.positions else tag("p", conflict.text, dir="auto"),
        tag(
            "p.facts",
            tag("code", f"{base_name(conflict.path)}:{conflict.line}", title=conflict.path),
        ),
    )
