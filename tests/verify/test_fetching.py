"""The installed command against servers on loopback that misbehave, and what it sends them."""

import asyncio
import gzip
import socket
import ssl
import subprocess
import sys
import threading
import time
import zlib
from contextlib import closing
from email.utils import formatdate

import pytest
import trustme
from verify.loopback import in_turn, redirect, reply
from verify.samples import FILLER, PAGE, QUOTE, cite_each, link, outcomes, pdf, report, unverified

from research_lint.lint.verify import addresses, fetching, limits, pool
from research_lint.lint.verify.fetching import Fetcher, seconds_to_wait
from research_lint.lint.verify.model import Access, Page, SourceError
from research_lint.lint.verify.urls import raw_file_address, web_address
from support import COMMAND

HTML = {"Content-Type": "text/html"}
GZIP = {"Content-Encoding": "gzip"}
TOO_LARGE = "it is larger than 12 MiB"


def not_public(host):
    return f"{host} is not a public host (`--allow-host {host}` allows it)"


def expect(site, cases, *arguments):
    """`cases` give each path a route, and the reason for its V2 or None."""
    cite_each([link(site.add(path, route)) for path, (route, _) in cases.items()])
    reasons = {path: reason for path, (_, reason) in cases.items()}
    assert outcomes(cases, *arguments) == unverified(reasons)


def unframed(body, headers):
    """A reply with no length, which ends when the connection does."""
    return lambda handler: (
        handler.start(200, headers),
        handler.wfile.write(body.encode("latin-1")),
    )


def refresh(url):
    return f"""<meta content="0; URL='{url}'" http-equiv=Refresh>"""


def stall(handler):
    handler.server.stopping.wait()


def drip(handler):
    handler.start(200, HTML)
    while not handler.server.stopping.wait(0.05):
        handler.wfile.write(b"x")


def endless(handler):
    handler.start(200, HTML)
    while not handler.server.stopping.is_set():
        handler.wfile.write(b"x" * (1 << 20))


def bomb(handler):
    """Each kilobyte unpacks to a megabyte, without end."""
    packer = zlib.compressobj(wbits=31)
    first, block = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    handler.start(200, HTML | GZIP)
    handler.wfile.write(first)
    while not handler.server.stopping.is_set():
        handler.wfile.write(block * 1000)


def test_each_kind_of_source_is_read(site):
    expect(
        site,
        {
            "/page": (reply(PAGE), None),
            "/packed": (reply(gzip.compress(PAGE.encode()), headers=GZIP), None),
            "/wide": (reply(QUOTE.encode("utf-16"), 200, "text/plain; charset=UTF-16"), None),
            "/notes": (reply(QUOTE.replace("128", "**128**"), 200, "text/markdown"), None),
            "/paper": (reply(pdf([QUOTE]), 200, "application/pdf"), None),
            "/paper.pdf": (reply(pdf([QUOTE]), 200, "application/octet-stream"), None),
            "/moved": (redirect("page"), None),
            "/x-gzip": (
                reply(gzip.compress(PAGE.encode()), headers={"Content-Encoding": "x-gzip"}),
                None,
            ),
            "/untyped": (unframed(PAGE.replace("128", "<b>128</b>"), {}), None),
            "/untyped-pdf": (unframed(pdf([QUOTE]).decode("latin-1"), {}), None),
            "/feed": (reply(f"<rss>{QUOTE}</rss>", 200, "application/rss+xml"), None),
            "/as%2Fwritten;a=%7e?b=%2F%3A&c=d+e": (reply(PAGE), None),
            "/refresh": (reply(refresh("page")), None),
            "/no-refresh": (reply(f"<noscript>{refresh('none')}</noscript>{PAGE}"), None),
            "/app": (reply(refresh("app://open") + PAGE), None),
            "/reloads": (reply(refresh("reloads") + PAGE), None),
            "/long-header": (reply(PAGE, headers={"Content-Security-Policy": "x" * 20_000}), None),
        },
    )


def test_a_source_that_cannot_be_read_is_unverified(site):
    broken = "the reply was broken or cut short"
    site.routes |= {"/": reply("Welcome. " * 50), "/login": reply("Welcome. " * 50)}
    expect(
        site,
        {
            "/403": (reply(PAGE, 403), "HTTP 403 Forbidden"),
            "/404": (reply(PAGE, 404), "HTTP 404 Not Found"),
            "/429": (reply(PAGE, 429), "HTTP 429 Too Many Requests"),
            "/500": (reply(PAGE, 500), "HTTP 500 Internal Server Error"),
            "/loop": (redirect("/loop"), "it redirects in a loop, or over 10 times"),
            "/to-file": (
                redirect("file:///notes.txt"),
                "only http and https are fetched, not file",
            ),
            "/to-nonsense": (redirect("http://[x"), "its URL is malformed"),
            "/gone": (redirect("/"), "it redirects to a home page"),
            "/closed": (redirect("/login"), "it redirects to a login page"),
            "/image": (reply(PAGE, 200, "image/png"), "its type, image/png, can't be read"),
            "/bad.pdf": (
                reply(PAGE, 200, "application/pdf"),
                "the PDF is damaged, or needs a password",
            ),
            "/short": (reply(PAGE, headers={"Content-Length": 9999}), broken),
            "/half-gzip": (reply(gzip.compress(PAGE.encode())[:-30], headers=GZIP), broken),
            "/half": (
                unframed(f"<html><p>{FILLER * 9}", HTML),
                "the reply may have been cut short",
            ),
            "/not-gzip": (reply(PAGE, headers=GZIP), broken),
            "/not-http": (lambda handler: handler.wfile.write(b"hello\r\n\r\n"), broken),
        },
    )
    assert site.paths.count("/loop") == limits.REDIRECTS + 1


def test_stalled_replies_time_out(site):
    reason = "it timed out after 0.5 s"
    expect(site, {"/stall": (stall, reason), "/drip": (drip, reason)}, "--timeout", "0.5")


@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss is in KiB only on Linux")
def test_oversized_replies_are_dropped_in_bounded_memory(site):
    routes = endless, bomb, reply(headers={"Content-Length": 1 << 40})
    cite_each([link(site.add(f"/{number}", route)) for number, route in enumerate(routes)])
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, COMMAND, "verify", "--allow-host=127.0.0.1"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert output.count("warning V2") == output.count(TOO_LARGE) == 3
    assert int(output.split()[-1]) < 250 * 1024


@pytest.mark.skipif(sys.platform != "linux", reason="the memory limit holds only on Linux")
def test_a_page_that_would_fill_the_memory_fails_alone(site):
    attributes = f"<i {' '.join('abcdefghijklmnopqrstuvwxyz')}></i>" * 150_000
    expect(
        site,
        {
            "/tags": (reply("<p>" * 500_001), "it has more than 500,000 tags"),
            "/attributes": (
                reply(attributes),
                "the parser crashed on it, or needed over 208 MiB of memory",
            ),
            "/large": (reply("<!-- -->" * 200_000 + PAGE), None),
        },
    )


def test_a_closed_port_is_unverified():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        cite_each([link(f"http://127.0.0.1:{reserved.getsockname()[1]}/")])
        assert outcomes([1]) == unverified({1: "the connection failed: connection refused"})


def test_retry_after_is_honoured_within_limits(site):
    times = []

    def timed(route):
        return lambda handler: (times.append(time.monotonic()), route(handler))

    busy = reply(status=429, headers={"Retry-After": "1"})
    never = reply(status=503, headers={"Retry-After": "0"})
    later = timed(in_turn(busy, reply(PAGE)))
    expect(site, {"/later": (later, None), "/never": (never, "HTTP 503 Service Unavailable")})
    assert times[1] - times[0] >= 1
    assert site.paths.count("/never") == limits.RETRIES + 1


def test_a_host_that_asks_for_a_long_wait_is_left_alone(site):
    busy = reply(status=429, headers={"Retry-After": "3600"})
    cite_each([link(site.add(f"/{number}", busy)) for number in range(20)])
    for outcome in outcomes(range(20)).values():
        assert "HTTP 429 Too Many Requests, and the host asks for a wait of 3" in outcome
    assert len(site.requests) <= limits.REQUESTS_PER_HOST


def test_retry_after_may_be_a_date(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert seconds_to_wait(formatdate(1e9 + 90, usegmt=True)) == 90
    assert seconds_to_wait(formatdate(0, usegmt=True)) == 0
    assert [seconds_to_wait(value) for value in ("", "soon", "-1", "9" * 99)] == [None] * 4


def test_a_host_gets_several_requests_at_once_and_no_more(site):
    together = threading.Barrier(limits.REQUESTS_PER_HOST, timeout=10)
    waiting, counts = set(), []

    def route(handler):
        waiting.add(handler)
        together.wait()
        time.sleep(0.05)
        counts.append(len(waiting))
        waiting.remove(handler)
        reply(PAGE)(handler)

    expect(site, {f"/{number}": (route, None) for number in range(3 * limits.REQUESTS_PER_HOST)})
    assert max(counts) == limits.REQUESTS_PER_HOST


def test_private_hosts_get_no_request(site):
    hosts = {"127.0.0.1": "127.0.0.1", "LocalHost": "localhost", "2130706433": "2130706433"}
    hosts["[::ffff:127.0.0.1]"] = addresses.host_key("::ffff:127.0.0.1")
    cite_each([link(site.add("/", reply(PAGE), host)) for host in hosts])
    reasons = {host: not_public(name) for host, name in hosts.items()}
    assert outcomes(hosts, allow=None) == unverified(reasons)
    assert site.requests == []


@pytest.mark.parametrize("send_on", [redirect, lambda url: reply(refresh(url))])
@pytest.mark.parametrize(
    ("allowed", "other"), [("127.0.0.1", "localhost"), ("localhost", "127.0.0.1")]
)
def test_a_redirect_to_a_host_that_is_not_allowed_is_not_followed(site, allowed, other, send_on):
    cite_each([link(site.add("/", send_on(site.add("/inner", reply(PAGE), other)), allowed))])
    assert outcomes([1], allow=allowed) == unverified({1: f"after a redirect, {not_public(other)}"})
    assert site.paths == ["/"]


def fetch(url, *allowed):
    async def once():
        fetcher = Fetcher(Access(frozenset(allowed)))
        try:
            with closing(await fetcher.fetch(web_address(url))) as download:
                return download.page()
        finally:
            await fetcher.close()

    return asyncio.run(once())


def test_the_connection_goes_to_the_address_that_was_checked(site, monkeypatch):
    """A name server that gave a second answer would get no second question."""
    asked, checked = [], []

    def look_up(host, port, *arguments, **options):
        asked.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(addresses, "is_public", lambda address: not checked.append(address))
    assert fetch(site.add("/", reply(PAGE), "localhost")).body == PAGE.encode()
    assert (asked, checked) == (["localhost"], ["127.0.0.1"])


def test_a_file_on_github_has_a_raw_address():
    raw = "https://raw.githubusercontent.com/me/pool/main/src/a%20b.py"
    assert raw_file_address("https://github.com/me/pool/blob/main/src/a%20b.py?plain=1") == raw
    assert raw_file_address("https://github.com/me/pool/issues/1") is None


def test_the_raw_file_is_read_if_there_is_one(site, monkeypatch):
    monkeypatch.setattr(fetching, "raw_file_address", lambda url: f"{url}/raw")
    site.routes = {"/file/raw": reply("raw"), "/file": reply("page"), "/folder": reply("list")}
    bodies = [fetch(site.url(path), "127.0.0.1").body for path in ("/file", "/folder")]
    assert bodies == [b"raw", b"list"]


def test_a_name_that_does_not_resolve_is_unverified(site, monkeypatch):
    def look_up(*arguments, **options):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    with pytest.raises(SourceError, match="the name localhost can't be looked up"):
        fetch(site.url("/", "localhost"))


def test_no_credentials_are_sent_and_no_proxy_is_used(site, new_site, tmp_path):
    proxy = new_site()
    (tmp_path / "netrc").write_text("default login me password secret\n")
    environment = {"NETRC": str(tmp_path / "netrc"), "no_proxy": "", "NO_PROXY": ""}
    environment |= dict.fromkeys(("http_proxy", "HTTP_PROXY", "ALL_PROXY"), proxy.url(""))
    inner = site.add("/inner", reply(PAGE), "you:secret@localhost")
    cite_each([link(site.add("/", redirect(inner, {"Set-Cookie": "a=b"}), "me:secret@localhost"))])
    assert report(allow="localhost", env=environment)["quotes"]["found"] == 1
    assert (site.paths, proxy.paths) == (["/", "/inner"], [])
    for _, headers in site.requests:
        assert set(headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding"}
        assert headers["User-Agent"].startswith("research-lint/")
        assert "secret" not in str(headers)


def test_https_needs_a_trusted_certificate(new_site, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    cite_each([link(new_site(tls).add("/", reply(PAGE)))])
    assert outcomes([1]) == unverified({1: "its TLS certificate can't be verified"})
    assert outcomes([1], env={"SSL_CERT_FILE": str(tmp_path / "authority.pem")}) == {1: "found"}


@pytest.mark.parametrize(
    ("parser", "seconds", "reason"),
    [
        ("import time; time.sleep(60)", 0.1, "reading it took more than"),
        ("input()", 30, "parser crashed"),
    ],
)
def test_a_parser_that_hangs_or_dies_costs_only_its_page(monkeypatch, parser, seconds, reason):
    async def search_twice():
        workers, page = pool.Pool(30), Page(PAGE.encode() * 1000, "html")
        with monkeypatch.context() as patch, pytest.raises(SourceError, match=reason):
            patch.setattr(pool, "_COMMAND", (sys.executable, "-c", parser))
            patch.setattr(workers, "_seconds", seconds)
            patch.setattr(limits, "SECONDS_PER_QUOTE", 0)
            await workers.search(page, [QUOTE])
        searches = await workers.search(page, [QUOTE])
        await workers.close()
        return searches

    assert asyncio.run(search_twice())[0].found
