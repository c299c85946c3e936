"""Every rule, in the order of the manual."""

from research_lint.rules import branch, general, log, note, storage, verify

RULES = (*storage.RULES, *log.RULES, *branch.RULES, *note.RULES, *general.RULES, *verify.RULES)
