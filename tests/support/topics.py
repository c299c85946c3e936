"""The whole topic in `examples/clean/`."""

from support import REPOSITORY, swap

TOPIC = ".craft/research/http-caching"
TOPIC_FILES = {
    f"{TOPIC}/{file.name}": file.read_text()
    for file in sorted((REPOSITORY / "examples/clean" / TOPIC).iterdir())
}
PLAN, INDEX, FIRST, SECOND, VERIFICATION = (
    f"{TOPIC}/{name}.md"
    for name in ("_plan", "_sources", "01-validators", "02-freshness", "verification-etag")
)


def edited(path, *changes):
    """One file of the topic, as `write_tree` takes it, after each `(old, new)` change."""
    text = TOPIC_FILES[path]
    for old, new in changes:
        text = swap(text, old, new)
    return {path: text}
