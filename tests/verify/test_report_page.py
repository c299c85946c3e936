"""The HTML report in headless Chromium. A page of the test's own frames it and measures it."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest
from verify.loopback import reply
from verify.samples import verify

from support import run, write_tree
from support.topics import FIRST, PLAN, TOPIC_FILES, VERIFICATION, edited

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

MARKUP = "<img src=/loaded><script>parent.ran=1</script>&amp;"
MEASURE = """<script>onload = () => document.body.textContent = JSON.stringify(
  Array.from(document.querySelectorAll("iframe"), ({contentWindow: view}) => {
    const page = view.document;
    const all = selector => [...page.querySelectorAll(selector)];
    return {
      ran: window.ran || 0,
      text: page.body.innerText,
      foreign: all("img, script, [onclick]").length,
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      links: all("a[href]").map(a => a.getAttribute("href")),
      ids: all("[id]").map(element => "#" + element.id),
      marked: all(".passage mark").map(mark => mark.textContent),
      numbers: all("h3 mark").map(mark => mark.textContent),
      grid: all("tbody tr").map(row =>
        [...row.cells].slice(1).map(cell => cell.textContent || " ").join("")),
      colours: ["color", "backgroundColor"].map(name => view.getComputedStyle(page.body)[name]),
    };
  }));</script>
<iframe src="/report" width="1200"></iframe><iframe src="/report" width="320"></iframe>"""


def measure(url, profile, scheme):
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    command = [
        CHROMIUM,
        *["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"],
        *["--disable-component-update", "--disable-sync", "--no-proxy-server", "--dump-dom"],
        *(["--no-sandbox"] if is_root else []),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--user-data-dir={profile}",
        f"--blink-settings=preferredColorScheme={int(scheme == 'light')}",
        url,
    ]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    return json.loads(html.unescape(re.search(r"(?s)<body>(.*)</body>", dom)[1]))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page(site, tmp_path, scheme):
    quote = "A matching tag is answered with 304 Not Modified"
    source = site.add("/spec", reply(f"{MARKUP} {quote}.", content_type="text/plain"))
    files = TOPIC_FILES | edited(PLAN, ("HTTP caching", "<img src=/title>"))
    files |= edited(VERIFICATION, ("A request with", "<script>parent.ran=2</script>"))
    files |= edited(
        FIRST,
        ("https://example.com/spec", source),
        ("can change", f"<img src=/claim> {'long' * 60}"),
        ("https://example.org/study", "javascript:parent.ran=3"),
        ("[Weak tags]", '[" onclick="parent.ran=4]'),
    )
    elsewhere = site.url("/missing")
    write_tree(".", {p: re.sub(r"https://example\.\w+", elsewhere, t) for p, t in files.items()})
    site.add("/missing/spec", reply(status=403))
    verify()
    site.add("/report", reply(run("report", "--format", "html").stdout))
    url = site.add("/", reply(MEASURE))
    site.requests.clear()
    for page in measure(url, tmp_path, scheme):
        assert (page["ran"], page["foreign"], page["overflow"]) == (0, 0, 0)
        for text in ("<img src=/title>", "<img src=/claim>", "parent.ran=2</script>", MARKUP):
            assert text in page["text"]
        assert source in page["links"]
        assert all(link in page["ids"] or link.startswith("http://") for link in page["links"])
        assert (page["marked"], page["numbers"]) == ([quote], ["60"])
        assert page["grid"] == ["✓•  ", "  ? ", "?  ", " ??"]
        ink, paper = (int(re.search("[0-9]+", colour)[0]) for colour in page["colours"])
        assert (paper - ink if scheme == "light" else ink - paper) > 180
    assert set(site.paths) - {"/favicon.ico"} == {"/", "/report"}
