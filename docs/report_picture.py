"""Draws docs/report.png: `python docs/report_picture.py [FOLDER]`. Needs Chromium and `verify`.

The example topic's sources are made up, so this serves stand-in pages for them on loopback. With
FOLDER, it also saves the page there, and whole screenshots in both colour schemes and two widths.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = {
    "/spec": (
        "The client sends the tag that it has stored. A matching tag is answered with 304 Not"
        " Modified. The reply has no body.\n\nOld caches may ignore tags. Always send both"
        " validators.\n\nWhen both are present, the max-age directive is used and Expires is"
        " ignored."
    ),
    "/study": (
        "We measured one site for a month. With a lifetime of one day, requests to the origin fell"
        " by 40%. Longer lifetimes gained little."
    ),
    "/weak-tags": "Then we turned on gzip. Our proxy turned every strong tag into a weak one.",
    "/forum/7": "Dates are too coarse for us. An ETag alone is enough.",
    "/one-day": "We raised the lifetime to a day, and the origin has been quieter since.",
}


class Pages(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(PAGES[self.path].encode())

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def write_report(work: Path) -> Path:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Pages)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    project = shutil.copytree(ROOT / "examples/clean/.craft", work / "project/.craft").parent
    for note in project.rglob("*.md"):
        here = f"http://127.0.0.1:{server.server_port}"
        note.write_text(re.sub(r"https://example\.\w+", here, note.read_text()))
    env = os.environ | {"RESEARCH_LINT_CACHE_DIR": str(work / "cache")}
    verify = ["research-lint", "verify", "--allow-host", "127.0.0.1"]
    subprocess.run(verify, cwd=project, env=env, check=True)
    with open(work / "report.html", "w") as page:
        report = ["research-lint", "report", "--format", "html"]
        subprocess.run(report, cwd=project, env=env, check=True, stdout=page)
    return work / "report.html"


def screenshot(page: Path, picture: Path, width: int, height: int, scheme: str = "light") -> None:
    # Chromium has a least window width, so the page is shown in a frame.
    frame = page.with_name("frame.html")
    frame.write_text(
        f'<body style="margin:0;overflow:hidden"><iframe src="{page.name}" width="{width}"'
        f' height="{height}" scrolling="no" style="border:0"></iframe>'
    )
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    command = [
        "chromium",
        *["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"],
        *["--disable-component-update", "--disable-sync", "--hide-scrollbars"],
        *(["--no-sandbox"] if is_root else []),
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={page.with_name('profile')}",
        f"--blink-settings=preferredColorScheme={int(scheme == 'light')}",
        f"--window-size={width},{height}",
        f"--screenshot={picture.resolve()}",
        frame.as_uri(),
    ]
    subprocess.run(command, check=True, capture_output=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        page = write_report(Path(work))
        screenshot(page, ROOT / "docs/report.png", 820, 640)
        for folder in map(Path, sys.argv[1:]):
            shutil.copy(page, folder)
            for scheme in ("light", "dark"):
                for width, height in (1100, 2600), (375, 3700):
                    screenshot(page, folder / f"{scheme}-{width}.png", width, height, scheme)


if __name__ == "__main__":
    main()
