"""`research-lint path`: print a section's folder."""

from research_lint.lint.cli.parser import Parser
from research_lint.lint.conventions.storage.names import ROOT, SECTIONS, SectionName, title_slug
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.messages import shown

_LONGEST_NAME = 255


def main(argv: list[str]) -> int:
    parser = Parser("path", "Print the folder in which a section's research belongs.")
    parser.add_argument("chapter", metavar="CHAPTER")
    parser.add_argument("section", metavar="SECTION")
    parser.add_argument("title", metavar="TITLE", nargs="+")
    # A title may start with a hyphen.
    options = parser.parse_args(["--", *argv] if len(argv) > 2 and "--" not in argv else argv)
    for part in ("chapter", "section"):
        digits = getattr(options, part)
        if not (digits.isascii() and digits.isdigit()):
            raise UsageError(f"the {part} must be a whole number, found {shown(digits)}")
    slug = title_slug(" ".join(options.title))
    name = str(SectionName(options.chapter, options.section, slug).right)
    if len(name) > _LONGEST_NAME:
        raise UsageError(
            f"the title is too long: a folder's name has at most {_LONGEST_NAME} characters"
        )
    print(f"{ROOT}/{SECTIONS}/{name}/")
    return 0
