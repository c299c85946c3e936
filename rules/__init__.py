"""Every rule, in the order of the manual."""

from research_lint.rules import branch, general, log, storage, verify

RULES = (*storage.RULES, *log.RULES, *branch.RULES, *general.RULES, *verify.RULES)
