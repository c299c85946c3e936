"""`--proxy`, with a proxy on loopback that answers for every URL itself."""

import socket

from verify.loopback import redirect, reply
from verify.names import resolving
from verify.samples import PAGE, cite_each, link, outcomes, verify


def test_requests_go_through_the_proxy_but_not_to_private_hosts(site, tmp_path):
    private = "127.0.0.1", "inner.test", "localhost", "wiki", "wiki.internal"
    urls = ["http://only-the-proxy-knows.test/", *(f"http://{host}/" for host in private)]
    site.routes = dict.fromkeys(urls, reply(PAGE)) | {"http://hop.test/": redirect(urls[2])}
    urls.append("http://hop.test/")
    cite_each([link(url) for url in urls])
    environment = resolving(tmp_path, "inner.test", "localhost")
    proxy = "--proxy", site.url("", "me:secret@localhost")
    first, *others = outcomes(urls, *proxy, allow=None, env=environment).values()
    assert first == "found"
    assert all("is not a public host" in outcome for outcome in others)
    assert sorted(site.paths) == [urls[-1], urls[0]]
    assert all("Proxy-Authorization" in headers for _, headers in site.requests)
    # The proxy may reach what a run without it can't, so that run doesn't get the cached page.
    assert "can't be looked up" in outcomes(urls, allow=None, env=environment)[urls[0]]


def test_https_asks_the_proxy_for_a_tunnel(site, tmp_path):
    cite_each([link("https://a.test/")])
    done = verify("--proxy", site.url(""), env=resolving(tmp_path))
    assert (done.returncode, "the proxy says HTTP 501" in done.stdout) == (2, True)


def test_a_proxy_that_is_down_makes_no_source_dead(tmp_path):
    cite_each([link("http://a.test/")])
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        proxy = f"http://me:secret@127.0.0.1:{reserved.getsockname()[1]}"
        done = verify("--proxy", proxy, env=resolving(tmp_path))
    assert (done.returncode, "the proxy can't be reached" in done.stdout) == (2, True)
    assert "secret" not in done.stdout + done.stderr


def test_a_failure_mentions_a_proxy_variable_that_was_not_used(site, tmp_path):
    cite_each([link("http://a.test/")])
    done = verify(env=resolving(tmp_path) | {"HTTPS_PROXY": site.url("")})
    assert "HTTPS_PROXY is set and was not used" in done.stdout
    assert site.requests == []
