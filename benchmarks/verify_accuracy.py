"""Measures `verify` on real pages, with quotes that other tools extracted from them.

Usage: python benchmarks/verify_accuracy.py [--half tuning] [--misses] CLONES

CLONES is a folder with clones of mozilla/readability, adbar/trafilatura, allenai/science-parse and
httpwg/httpwg.github.io. Needs `pip install trafilatura`, and pdftotext. The pages are served on
loopback. Work on the matcher with `--half tuning`, and keep the other half for the final figures.
"""

import argparse
import random
from collections import Counter, defaultdict
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import NamedTuple

import verify_quotes as quotes
from verify_harness import Cited, serve, verify
from verify_pages import Page, read_pages

QUOTES_PER_KIND_OF_PAGE = 120
WRONG_SOURCE = "Misleading: the wrong source named"
ROWS: dict[str, quotes.Maker] = {
    "Honest, as extracted": quotes.as_extracted,
    "Honest, with [editorial brackets]": quotes.bracketed,
    "Honest, shortened with ...": quotes.shortened,
    "A word or number changed": quotes.changed,
    "Misleading: ... hides a negation": quotes.hiding_a_negation,
    "Misleading: a distant splice": quotes.spliced,
    "Misleading: starts after a negation": quotes.after_a_negation,
    "Misleading: stops before a condition": quotes.before_a_condition,
    "Misleading: two words": quotes.two_words,
    WRONG_SOURCE: quotes.as_extracted,
}


class Case(NamedTuple):
    row: str
    page: Page
    cited: Cited


def serve_pages(pages: list[Page]) -> dict[str, str]:
    """The URL of each page, by its name."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            page = pages[int(self.path[1:])]
            self.send_response(200)
            self.send_header("Content-Type", page.content_type)
            self.send_header("Content-Length", str(len(page.body)))
            self.end_headers()
            self.wfile.write(page.body)

        def log_message(self, format: str, *args: object) -> None:
            """A line for each request would bury the result."""

    base = serve("127.0.0.1", Handler)
    return {page.name: f"{base}/{number}" for number, page in enumerate(pages)}


def draw_cases(texts: list[quotes.Text], chance: random.Random) -> list[Case]:
    urls = serve_pages([text.page for text in texts])
    by_kind = defaultdict(list)
    for text in texts:
        by_kind[text.page.kind].append(text)
    cases = []
    for row, make in ROWS.items():
        for kind, group in by_kind.items():
            made = [(text, quote) for text in group for quote in make(text, chance)]
            # Most languages other than English are among the news and blogs.
            count = QUOTES_PER_KIND_OF_PAGE * (4 if kind == "News and blogs" else 1)
            for text, quote in chance.sample(made, min(count, len(made))):
                cited = Cited(quote, urls[text.page.name])
                if row == WRONG_SOURCE:
                    other = chance.choice([other for other in texts if quote not in other.whole])
                    cited = cited._replace(named_url=urls[other.page.name])
                cases.append(Case(row, text.page, cited))
    return cases


def print_table(title: str, tallies: dict[str, Counter[str]]) -> None:
    print(f"\n| {title} | Count | Error | Only a warning | Passes |\n|---|---|---|---|---|")
    for name, tally in tallies.items():
        shares = (f"{tally[key] / tally.total():.1%}" for key in ("error", "warning", "pass"))
        print(f"| {name} | {tally.total()} | {' | '.join(shares)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--half", choices=("tuning", "held-out"), default="held-out")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="show each wrong verdict")
    options = parser.parse_args()
    pages = read_pages(options.clones, options.half)
    texts = [text for text in map(quotes.Text, pages) if text.sentences]
    cases = draw_cases(texts, random.Random(options.seed))
    outcome = verify([case.cited for case in cases])
    rows: defaultdict[str, Counter[str]] = defaultdict(Counter)
    kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for index, case in enumerate(cases):
        violations = outcome.violations.get(index, [])
        result = min((violation["severity"] for violation in violations), default="pass")
        rows[case.row][result] += 1
        if case.row.startswith("Misleading"):
            rows["All misleading quotes"][result] += 1
        if case.row == "Honest, as extracted":
            kinds[case.page.kind][result] += 1
        if options.misses and (result == "pass") != case.row.startswith("Honest"):
            messages = (violation["message"] for violation in violations)
            print(f"{case.row}: {case.page.name}", case.cited.quote, *messages, sep="\n  ")
    cited = {case.page.name: case.page.kind for case in cases}
    print(f"\n{len(cited)} pages: {dict(Counter(cited.values()))}")
    print_table("Quotes", dict(sorted(rows.items(), key=lambda row: row[0] not in ROWS)))
    print_table("Honest quotes, as extracted", kinds)


if __name__ == "__main__":
    main()
