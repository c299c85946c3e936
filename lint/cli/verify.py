"""`research-lint verify`: look for each quote in its sources."""

import argparse
import math
import re
from importlib.util import find_spec

from research_lint.lint.cli.options import (
    add_run_options,
    parse_run_options,
    print_report,
    record_baseline,
    request_from,
)
from research_lint.lint.cli.parser import Parser
from research_lint.lint.core.errors import UsageError
from research_lint.lint.verify import limits
from research_lint.lint.verify.addresses import host_key

_EXTRA_MODULES = ("aiohttp", "pypdfium2", "rapidfuzz", "selectolax", "yarl")


def main(argv: list[str]) -> int:
    options = _parse(argv)
    if missing := [module for module in _EXTRA_MODULES if find_spec(module) is None]:
        raise UsageError(
            f"verify needs the extra `verify` ({missing[0]} is missing). "
            'In a clone of research-lint, run: pip install ".[verify]"'
        )
    from research_lint.lint.verify.gathering import Access
    from research_lint.lint.verify.run import verify

    request = request_from(options)._replace(command="verify")
    hosts = frozenset(options.allow_host)
    access = Access(hosts, options.timeout, request.use_cache, request.show_progress)
    report, projects = verify(request, access)
    if options.write_baseline:
        return record_baseline(options.write_baseline, projects)
    return print_report(report, options)


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = Parser("verify", "Look for each quote in a branch file in the sources that it cites.")
    add = parser.add_argument
    add(
        "--allow-host",
        type=_host,
        action="append",
        default=[],
        metavar="HOST",
        help="read from this private or loopback host too (may be repeated)",
    )
    add(
        "--timeout",
        type=_seconds,
        default=limits.FETCH_SECONDS,
        metavar="SECONDS",
        help="give up on a source after this long (default: %(default)g)",
    )
    add_run_options(parser)
    return parse_run_options(parser, argv)


def _host(value: str) -> str:
    if not re.fullmatch(r"[\w.-]+|\[?[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*\]?", value):
        raise argparse.ArgumentTypeError(
            "expected one host name or address, with no scheme or port"
        )
    return host_key(value.encode("idna").decode())


def _seconds(value: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", value) or not 0 < float(value) < math.inf:
        raise argparse.ArgumentTypeError("expected a number of seconds above 0")
    return float(value)
