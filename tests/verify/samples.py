"""Model-written pages and branches, and the installed `verify` command."""

import json

from research_lint.lint.verify.model import Page
from research_lint.lint.verify.searching import search_page
from support import run, write_tree

PATH = ".craft/research/topic/01-branch.md"
QUOTE = "The pool keeps at most 128 idle connections for each host."
WRONG = "The pool keeps at most 28 idle connections for each host."
FILLER = "Other words fill this page, so that nobody takes it for an empty one. " * 4
PAGE = f"<p>{FILLER}</p><p>{QUOTE}</p>"


def search(quote, body, format="html", charset=None):
    data = body if isinstance(body, bytes) else body.encode()
    return search_page(Page(data, format, charset), [quote])[0]


def in_html(quote, markup):
    return search(quote, f"<p>{FILLER}</p><p>{markup}</p>")


def link(url, type="docs"):
    return f"[Title]({url}) - {type}"


def branch(findings, sources, conflicts="No conflicts detected across sources."):
    """`findings` are pairs of a quote and its Sources line. `sources` are S1, S2 and so on."""
    lines = ["# Topic", "", "## Findings", ""]
    for number, (quote, cited) in enumerate(findings, 1):
        heading = f"### Finding {number}: A claim"
        lines += [heading, f'**Quote:** "{quote}"', f"**Sources:** {cited}", ""]
    lines += ["## Conflicts", "", conflicts, "", "## Sources", ""]
    lines += [f"- **S{n}** {s} - Claims supported: Finding 1" for n, s in enumerate(sources, 1)]
    return "\n".join(lines) + "\n"


def write_branch(*arguments, **options):
    write_tree(".", {PATH: branch(*arguments, **options)})


def cite_each(sources, quote=QUOTE):
    """One finding for each source, all with the same quote."""
    write_branch([(quote, f"[S{n + 1}]") for n in range(len(sources))], sources)


def verify(*arguments, allow="127.0.0.1", env=None):
    return run("verify", *(["--allow-host", allow] if allow else []), *arguments, env=env)


def report(*arguments, **options):
    done = verify("--format", "json", *arguments, **options)
    assert done.returncode in (0, 1) or "no host could be reached" in done.stderr, done.stderr
    return json.loads(done.stdout)


def outcomes(names, *arguments, **options):
    """What each finding got, under its name: `found`, or the rule and its message."""
    result = report(*arguments, **options)
    assert sum(result["quotes"].values()) == len(names)
    by_line = {v["line"]: f"{v['rule']} {v['message']}" for v in result["violations"]}
    return {name: by_line.get(6 + 4 * index, "found") for index, name in enumerate(names)}


def unverified(reasons):
    """The outcomes that `cite_each` gives, from each source's reason. None stands for found."""
    return {
        name: f"V2 the quote can't be verified. S{number}: {reason}" if reason else "found"
        for number, (name, reason) in enumerate(reasons.items(), 1)
    }


def pdf(*pages):
    """A PDF whose pages are lists of lines. A line is text, or pairs of a type size and text."""
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        font,
    ]
    for lines in pages:
        runs = ([(10, line)] if isinstance(line, str) else line for line in lines)
        shown = " T* ".join(" ".join(f"/F {size} Tf ({text}) Tj" for size, text in r) for r in runs)
        stream = f"BT 14 TL 20 780 Td {shown} ET"
        objects += [
            (
                "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 1600 800] /Contents"
                f" {len(objects) + 2} 0 R /Resources << /Font << /F 3 0 R >> >> >>"
            ),
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode("latin-1")
