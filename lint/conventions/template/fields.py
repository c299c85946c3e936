"""The frontmatter of a template or of its note. Neither has to be valid YAML."""

import re

from research_lint.lint.core.spans import trim
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.frontmatter import Field, read_frontmatter

_WRITTEN_FIELD = re.compile(r"^([\w-]++):(.*+(?:\n[ \t].*+)*+)", re.M)


def fields_of(document: Document) -> dict[str, Field]:
    """A value that isn't a YAML scalar is given as it is written. Raises LimitError."""
    frontmatter = read_frontmatter(document)
    if frontmatter is None:
        return {}
    fields = {}
    for line in _WRITTEN_FIELD.finditer(document.text, *frontmatter.span):
        span = trim(document.text, *line.span(2))
        fields[line[1]] = Field(line[1], line.span(1), span, document[span], "invalid")
    for field in frontmatter.fields:
        is_scalar = field.type not in ("seq", "map")
        fields[field.key] = field if is_scalar else field._replace(value=document[field.span])
    return fields
