"""V5, and the difference between a source that is gone and one that can't be reached."""

from pathlib import Path

import pytest
from verify.loopback import redirect, reply
from verify.names import resolving
from verify.samples import PAGE, PATH, QUOTE, cite_each, link, report, verify, write_branch

from support import git, write_tree

MARKED = "[S1][S2]\n**INSUFFICIENT_EVIDENCE**"


def dead(*arguments, **options):
    violations = report(*arguments, **options)["violations"]
    return [(v["severity"], v["message"]) for v in violations if v["rule"] == "V5"]


@pytest.mark.parametrize(
    ("types", "cited", "severity"),
    [
        (("blog", "blog"), "[S1][S2]", "error"),
        (("blog", "docs"), "[S1][S2]", "error"),
        (("blog", "docs"), "[S2]", "error"),
        (("docs", "blog"), "[S1][S2]", "warning"),
        (("blog", "blog", "blog"), "[S1][S2][S3]", "warning"),
        (("blog", "blog"), MARKED, "warning"),
    ],
)
def test_it_is_an_error_where_the_gate_depends_on_it(site, types, cited, severity):
    urls = site.add("/a", reply(PAGE)), site.url("/gone"), site.add("/b", reply(PAGE))
    write_branch([(QUOTE, cited)] * 2, map(link, urls, types))
    gate = ". Without it, Finding 1 doesn't clear the evidence gate" * (severity == "error")
    assert dead() == [(severity, f"S2 is gone: HTTP 404 Not Found{gate}")]


def test_only_404_and_410_mean_gone(site):
    routes = [reply(status=status) for status in (410, 401, 403, 429, 500)]
    routes += [redirect("/none"), redirect("/login"), reply("<h1>404</h1>")]
    cite_each([link(site.add(f"/{number}", route)) for number, route in enumerate(routes)])
    assert [message[:2] for _, message in dead()] == ["S1", "S6"]


def test_a_finding_with_no_quote_has_its_sources_checked(site):
    cite_each([link(site.url("/gone"))])
    write_tree(".", {PATH: Path(PATH).read_text().replace(f'**Quote:** "{QUOTE}"\n', "")})
    assert len(dead()) == 1


@pytest.mark.parametrize(
    ("known", "error", "count"),
    [("site.test", "EAI_NONAME", 1), ("site.test", "EAI_AGAIN", 0), ("localhost", "EAI_NONAME", 0)],
)
def test_no_such_host_counts_only_while_other_names_resolve(site, tmp_path, known, error, count):
    cite_each([link(site.add("/", reply(PAGE), known)), link(site.url("/", "invented.test"))])
    options = {"allow": known, "env": resolving(tmp_path, known, error=error)}
    fresh, cached = dead(**options), dead(**options)
    assert (len(fresh), cached) == (count, fresh)


def test_with_no_network_the_run_exits_2_after_its_report(site, tmp_path):
    cite_each([link(site.url("/", name)) for name in ("a.test", "b.test")])
    done = verify("--lock", env=resolving(tmp_path))
    assert (done.returncode, done.stdout.count("V2"), "V5" in done.stdout) == (2, 2, False)
    assert "no host could be reached" in done.stderr
    assert not Path("research-lint.lock").exists()


def test_a_missing_file_is_gone_unless_it_may_exist_elsewhere(repository):
    write_tree(".", {".gitignore": "build/\n", "sparse.txt": QUOTE})
    git("add", "sparse.txt")
    git("update-index", "--skip-worktree", "sparse.txt")
    Path("sparse.txt").unlink()
    gone = link("out/run.txt", "local"), "`src/pool.py:12` - local"
    others = "A test that I ran", "build/out.txt", "sparse.txt", "/tmp/out.txt", "curl 8.5", "I/O"
    cite_each([*gone, *(f"{name} - local" for name in others)])
    assert [message[:2] for _, message in dead("--offline")] == ["S1", "S2"]
