"""The kinds of research note. Each turns a file's text into a typed model with spans."""

from research_lint.lint.conventions import topic
from research_lint.lint.conventions.branch import BRANCH
from research_lint.lint.conventions.log import LOG
from research_lint.lint.conventions.note import NOTE
from research_lint.lint.conventions.storage import STORAGE
from research_lint.lint.conventions.template import TEMPLATE

CONVENTIONS = (STORAGE, LOG, BRANCH, *topic.CONVENTIONS, TEMPLATE, NOTE)
