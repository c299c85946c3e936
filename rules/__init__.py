"""Every rule, in the order of the manual."""

from research_lint.rules import branch, general, log, note, storage, template, topic, verify

RULES = (
    *storage.RULES,
    *log.RULES,
    *branch.RULES,
    *topic.RULES,
    *note.RULES,
    *template.RULES,
    *general.RULES,
    *verify.RULES,
)
