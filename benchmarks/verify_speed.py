"""Times `verify` on 200 sources that each take 200 ms, on 20 loopback addresses.

Usage: python benchmarks/verify_speed.py
"""

import statistics
import sys
import time
from http.server import BaseHTTPRequestHandler

from verify_harness import Cited, serve, verify

SOURCES = 200
ADDRESSES = 20
REPLY_SECONDS = 0.2
RUNS = 5
FILLER = "<p>Each page has <em>about</em> 50 kB of <a href='/'>other text</a> first.</p>" * 640


def sentence(path: str) -> str:
    return f"The page at {path} ends with a sentence that no other page has."


class SlowPage(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        time.sleep(REPLY_SECONDS)
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(f"{FILLER}<p>{sentence(self.path)}</p>".encode())

    def log_message(self, format: str, *args: object) -> None:
        """A line for each request would bury the result."""


def main() -> None:
    bases = [serve(f"127.0.0.{number + 1}", SlowPage) for number in range(ADDRESSES)]
    cited = [
        Cited(sentence(f"/{n}"), f"{bases[n * ADDRESSES // SOURCES]}/{n}") for n in range(SOURCES)
    ]
    outcomes = [verify(cited) for _ in range(RUNS)]
    if any(outcome.counts["found"] != SOURCES for outcome in outcomes):
        sys.exit(f"Some quotes were not found: {[outcome.counts for outcome in outcomes]}")
    times = [outcome.seconds for outcome in outcomes]
    print(f"{SOURCES} sources: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


if __name__ == "__main__":
    main()
