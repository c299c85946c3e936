"""`research-lint verify`: look for each quote in its sources, and trace line references."""

import argparse
import math
import os
import re
import sys
from importlib.util import find_spec

from research_lint.lint.cli.options import (
    parse_run_options,
    print_report,
    record_baseline,
    refuse_together,
    request_from,
)
from research_lint.lint.cli.parser import Parser
from research_lint.lint.core.errors import UsageError
from research_lint.lint.verify.addresses import host_key
from research_lint.lint.verify.model import Access

_EXTRA_MODULES = ("aiohttp", "pypdfium2", "selectolax", "webencodings", "yarl")


def main(argv: list[str]) -> int:
    options = _parse(argv)
    if options.offline:
        # In a partial clone, git would fetch the old versions that it lacks.
        os.environ["GIT_ALLOW_PROTOCOL"] = ""
    elif not options.diff:
        _require_extra()
    from research_lint.lint.verify.lines.subjects import with_line_references
    from research_lint.lint.verify.run import verify

    request = request_from(options)._replace(command="verify")
    traced, summary = with_line_references(request)
    if options.diff:
        from research_lint.lint.cli.fix import fix_or_diff

        sys.stderr.writelines(f"{line}\n" for line in summary)
        return fix_or_diff(traced, options)
    fixed = None
    if options.fix:
        from research_lint.lint.fixing.run import fix

        # The fixes come first, because they shift the quotes that are then looked for.
        fixed = fix(traced, unsafe=options.unsafe_fixes)
        if fixed.fixed:
            traced, _ = with_line_references(request)
    access = Access(
        allowed_hosts=frozenset(options.allow_host),
        seconds=options.timeout,
        use_cache=request.use_cache,
        show_progress=request.show_progress,
        is_offline=options.offline,
        proxy=options.proxy or "",
    )
    report, projects, is_cut_off = verify(traced, access, lock=options.lock)
    if options.write_baseline and not is_cut_off:
        return record_baseline(options.write_baseline, projects)
    report = report._replace(remarks=(*report.remarks, *summary))
    if fixed:
        report = report._replace(
            fixed=fixed.fixed,
            relinked=fixed.relinked,
            failures=(*fixed.failures, *report.failures),
            remarks=tuple(dict.fromkeys((*fixed.remarks, *report.remarks))),
        )
    status = print_report(report, options)
    if is_cut_off:
        raise UsageError(
            "no host could be reached, so no web quote was checked. "
            "To rely on the lock and use no network, pass --offline"
        )
    return status


def _require_extra() -> None:
    if missing := [module for module in _EXTRA_MODULES if find_spec(module) is None]:
        raise UsageError(
            f"verify needs the extra `verify` ({missing[0]} is missing), or --offline. "
            'In a clone of research-lint, run: pip install ".[verify]"'
        )


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = Parser(
        "verify", "Check quotes against their sources, and line references against git."
    )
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
        default=Access().seconds,
        metavar="SECONDS",
        help="give up on a source after this long (default: %(default)g)",
    )
    add("--proxy", type=_proxy, metavar="URL", help="fetch through this proxy")
    add("--lock", action="store_true", help="record the web quotes found in research-lint.lock")
    add("--offline", action="store_true", help="use no network: take web quotes from the lock")
    options = parse_run_options(parser, argv)
    refuse_together(options, "offline", "lock", "proxy")
    refuse_together(options, "lock", "diff", "pre_commit")
    return options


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


def _proxy(value: str) -> str:
    # The message doesn't repeat the value, which may hold a password.
    if not re.fullmatch(r"https?://(?:[^/@\s]+@)?(?:[\w.-]+|\[[\w:.]+\])(?::\d{1,5})?/?", value):
        raise argparse.ArgumentTypeError("expected a URL such as http://proxy.example.com:3128")
    return value
