"""Fetches a URL that a stranger may have written: politely, anonymously and within limits."""

import asyncio
import os
import re
import socket
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from http.client import responses
from typing import NamedTuple

import aiohttp
from aiohttp.abc import ResolveResult
from yarl import URL

from research_lint.lint import __version__
from research_lint.lint.conventions.branch.evidence import Failure
from research_lint.lint.verify import limits
from research_lint.lint.verify.addresses import check_addresses, host_key, is_address, is_local_name
from research_lint.lint.verify.download import Download
from research_lint.lint.verify.model import Access, SourceError
from research_lint.lint.verify.replies import BROKEN, read_body, refresh_target
from research_lint.lint.verify.urls import raw_file_address, web_address
from research_lint.lint.verify.walls import detour

_HEADERS = {
    "User-Agent": f"research-lint/{__version__} (checks quotes against their sources)",
    "Accept": "text/html, application/pdf, text/*;q=0.9, */*;q=0.1",
    "Accept-Encoding": "gzip",
}
_REDIRECTS = (301, 302, 303, 307, 308)
_GONE = (404, 410)
_PROXY_FAILURES = (407, 502, 504)
_PROXY_VARIABLES = ("https_proxy", "http_proxy", "all_proxy")
# Any other error of a look-up says that no name server answered.
_NO_SUCH_NAME = (socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME))


class _Again(NamedTuple):
    """A reply that calls for another request."""

    url: str
    refusal: str = ""
    """What to report if the retries run out. Empty for a redirect."""


@dataclass
class _Host:
    turns: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(limits.REQUESTS_PER_HOST)
    )
    quiet_until: float = 0.0
    refusal: str = ""


class _GuardedResolver(aiohttp.ThreadedResolver):
    """The connection goes to the addresses returned here, so no second answer can replace them."""

    def __init__(self, allowed: frozenset[str]) -> None:
        super().__init__()
        self._allowed = allowed

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        results = await super().resolve(host, port, family)
        check_addresses(host, [result["host"] for result in results], self._allowed)
        return results


def seconds_to_wait(retry_after: str) -> float | None:
    """`Retry-After` gives seconds or a date."""
    if re.fullmatch("[0-9]{1,12}", retry_after):
        return float(retry_after)
    try:
        date = parsedate_tz(retry_after)
        return max(mktime_tz(date) - time.time(), 0.0) if date else None
    except (ValueError, OverflowError):
        return None


class Fetcher:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self._resolver = _GuardedResolver(access.allowed_hosts)
        self.answered: set[str] = set()
        """The hosts that sent a reply, whatever its status."""
        self._session = aiohttp.ClientSession(
            # With a proxy, the only name that the connector looks up is the proxy's own.
            connector=aiohttp.TCPConnector(resolver=None if access.proxy else self._resolver),
            proxy=access.proxy or None,
            headers=_HEADERS,
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            # The environment holds credentials (.netrc), and a proxy would look up names unchecked.
            trust_env=False,
            # Real sites send content security policies longer than the default 8 KiB.
            max_field_size=64 * 1024,
        )

    async def close(self) -> None:
        await self._session.close()

    @property
    def names_resolve(self) -> bool:
        """Some systems say "no such host" of every name while they have no network."""
        return any(not is_address(name) and not is_local_name(name) for name in self.answered)

    async def fetch(self, url: str) -> Download:
        """The caller closes the download."""
        if raw := raw_file_address(url):
            try:
                return await self._follow(raw)
            except SourceError as error:
                # GitHub has a page for a folder, and no raw file.
                if error.failure != "gone":
                    raise
        return await self._follow(url)

    async def _follow(self, cited: str) -> Download:
        """All the requests for one source share its time. Waiting for a turn isn't counted."""
        url, seconds_left = cited, self._access.seconds
        redirects = retries = 0
        names = set()
        while True:
            target = _as_written(url)
            names.add(name := host_key(target.raw_host or ""))
            host = self._hosts[name]
            async with host.turns:
                await self._wait_for(host)
                started = time.monotonic()
                try:
                    reply = await self._request(target, host, seconds_left)
                except SourceError as error:
                    if not redirects:
                        raise
                    # A login page that is missing says nothing about the page behind it.
                    failure = "unreadable" if "login" in detour(cited, url) else error.failure
                    raise SourceError(f"after a redirect, {error}", failure) from None
                seconds_left -= time.monotonic() - started
            if isinstance(reply, Download):
                reply.doubt = reply.doubt or detour(cited, url)
                reply.permissions = self._access.permissions - (self._access.allowed_hosts - names)
                return reply
            url = reply.url
            if not reply.refusal:
                if (redirects := redirects + 1) > limits.REDIRECTS:
                    raise SourceError(f"it redirects in a loop, or over {limits.REDIRECTS} times")
            elif (retries := retries + 1) > limits.RETRIES:
                raise SourceError(reply.refusal)

    async def _wait_for(self, host: _Host) -> None:
        """One reply's `Retry-After` holds for every request to its host."""
        give_up = time.monotonic() + self._access.seconds
        while (pause := host.quiet_until - time.monotonic()) > 0:
            if host.quiet_until > give_up:
                raise SourceError(f"{host.refusal}, and the host asks for a wait of {pause:.0f} s")
            await asyncio.sleep(pause)

    async def _request(self, url: URL, host: _Host, seconds: float) -> Download | _Again:
        name = host_key(url.raw_host or "")
        try:
            async with asyncio.timeout(seconds):
                await self._check_host(url.raw_host or "")
                async with self._session.get(url, allow_redirects=False) as reply:
                    if self._access.proxy and reply.status in _PROXY_FAILURES:
                        raise SourceError(f"the proxy says {_status(reply.status)}", "unreachable")
                    self.answered.add(name)
                    return await _read(reply, host)
        except (TimeoutError, aiohttp.ClientError, aiohttp.http.HttpProcessingError) as error:
            raise self._failure(error, name) from error
        except ValueError as error:
            raise SourceError("its URL is malformed") from error

    async def _check_host(self, name: str) -> None:
        """The checks that the connector's resolver is never asked to make."""
        if is_address(name):
            check_addresses(name, [name], self._access.allowed_hosts)
        elif self._access.proxy:
            try:
                await self._resolver.resolve(name, family=socket.AF_UNSPEC)
            except OSError:
                check_addresses(name, [], self._access.allowed_hosts)

    def _failure(self, error: Exception, name: str) -> SourceError:
        failure: Failure = "unreadable" if name in self.answered else "unreachable"
        is_timeout = isinstance(error, TimeoutError)
        cause = f"it timed out after {self._access.seconds:g} s" if is_timeout else _cause(error)
        if not self._access.proxy:
            is_private = name in self._access.allowed_hosts or is_local_name(name)
            if _is_unknown_name(error) and not is_private:
                failure = "unknown-host"
            if failure != "unreadable" and (variable := _proxy_variable()):
                cause += f" ({variable} is set and was not used: pass --proxy to use a proxy)"
                failure = "unreachable"  # Where a proxy is needed, names may not resolve either.
        return SourceError(cause, failure)


def _as_written(url: str) -> URL:
    """Unless it is told that a URL is encoded, yarl rewrites escapes such as `%2F`."""
    try:
        # The host still needs yarl's encoding, for names that aren't ASCII.
        return URL(f"{URL(url).origin()}/{url.split('/', 3)[-1]}", encoded=True)
    except ValueError as error:
        raise SourceError("its URL is malformed") from error


async def _read(reply: aiohttp.ClientResponse, host: _Host) -> Download | _Again:
    url = web_address(str(reply.url))
    if reply.status in _REDIRECTS and "Location" in reply.headers:
        return _Again(web_address(reply.headers["Location"], url))
    if reply.status not in (200, 203):
        refusal = _status(reply.status)
        pause = seconds_to_wait(reply.headers.get("Retry-After", ""))
        if reply.status not in (429, 503) or pause is None:
            raise SourceError(refusal, "gone" if reply.status in _GONE else "unreadable")
        host.quiet_until, host.refusal = max(host.quiet_until, time.monotonic() + pause), refusal
        return _Again(url, refusal)
    download = await read_body(reply)
    # A page that reloads itself, or that tries to open an app, is still the page.
    with suppress(SourceError):
        if (target := web_address(refresh_target(reply, download) or url, url)) != url:
            download.close()
            return _Again(target)
    return download


def _status(status: int) -> str:
    return f"HTTP {status} {responses.get(status, '')}".rstrip()


def _is_unknown_name(error: Exception) -> bool:
    return isinstance(error, aiohttp.ClientConnectorDNSError) and error.errno in _NO_SUCH_NAME


def _proxy_variable() -> str | None:
    names = (name for name in sorted(os.environ) if name.lower() in _PROXY_VARIABLES)
    return next(filter(os.environ.get, names), None)


def _cause(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy says {_status(error.status)}"
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return "the proxy can't be reached"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return f"the name {error.host} can't be looked up"
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "its TLS certificate can't be verified"
    if isinstance(error, aiohttp.ClientSSLError):
        return "the TLS handshake failed"
    if isinstance(error, aiohttp.ClientOSError) and error.errno:
        return f"the connection failed: {os.strerror(error.errno).lower()}"
    if isinstance(error, ValueError):
        return "its URL is malformed"
    return BROKEN
