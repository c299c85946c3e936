"""A change to any file of a topic rechecks the files that describe it."""

import shutil
import time
from pathlib import Path

import pytest

from support import LOG, commit_all, found, git, write_tree
from support.topics import FIRST, INDEX, PLAN, SECOND, TOPIC, TOPIC_FILES, VERIFICATION, edited

REWORDED = edited(FIRST, ("alone is enough", "alone will do"))
RENUMBERED = {FIRST: TOPIC_FILES[FIRST].replace("Finding 1", "Finding 7")}
CHANGES = {
    "edit": (lambda: write_tree(".", REWORDED), {("P3", PLAN)}),
    "renumber": (lambda: write_tree(".", RENUMBERED), {("P4", VERIFICATION)}),
    "add": (
        lambda: write_tree(TOPIC, {"03-more.md": TOPIC_FILES[SECOND]}),
        {("P1", PLAN), ("P2", PLAN)},
    ),
    "delete a verification": (lambda: Path(VERIFICATION).unlink(), {("P2", PLAN)}),
    "delete a branch file": (
        lambda: Path(SECOND).unlink(),
        {("P1", PLAN), ("P2", PLAN), ("B20", INDEX), ("P4", f"{TOPIC}/verification-lifetime.md")},
    ),
    "delete the topic": (lambda: shutil.rmtree(TOPIC), set()),
}


def about_topics(*options):
    return set(found("--select", "P,B20", *options))


@pytest.mark.parametrize("options", [["--pre-commit"], ["--changed-since", "HEAD"]])
@pytest.mark.parametrize("name", CHANGES)
def test_the_hook_and_changed_since(repository, name, options):
    other = {
        path.replace("http-", "other-"): text for path, text in (TOPIC_FILES | REWORDED).items()
    }
    write_tree(".", TOPIC_FILES | other)
    commit_all()
    change, expected = CHANGES[name]
    change()
    git("add", "--all")
    staged = git("diff", "--cached", "--name-only", "--diff-filter=d").stdout.split()
    assert about_topics(*options, *(staged if "--pre-commit" in options else ())) == expected


def test_a_new_plan_makes_its_folder_a_topic(repository):
    write_tree("docs", {"review.md": "", "verification-a.md": "# A\n"})
    commit_all()
    write_tree("docs", {"_plan.md": "---\nquery: a\nstale_after: 2030-01-01\n---\n# A\n"})
    assert [rule for rule, _ in found("--changed-since", "HEAD")] == ["N1", "P4"]


def test_the_cache(project):
    names = [name for name in CHANGES if name != "delete the topic"]
    for name in names:
        write_tree(name, TOPIC_FILES | {f"{n}/auth.md": LOG for n in range(10)})
    time.sleep(2.2)  # Only a file that has been still for this long is cached.
    for name in names:
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(name)
            assert about_topics() == set()
            CHANGES[name][0]()
            assert about_topics() == CHANGES[name][1]
    assert len(list((project.parent / "cache").glob("results-*"))) == len(names)
