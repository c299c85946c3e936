"""The names of the storage convention: folders, files, numbers and slugs."""

import re
from typing import NamedTuple

ROOT = ".research"
SECTIONS = "sections"
INIT = "init"
SECTION_FILES = ("research.md", "sources.md")
INIT_FILES = ("summary.md", "sources.md")
SECTION_FORM = "<chapter>-<section>-<slug>"

_NAME = (
    r"(?is)(?:ch(?:apter|\.)?[-_ ]?)?(?P<chapter>[0-9]+)[-_. –—/]+"
    r"(?:s(?:ec(?:tion)?)?[-_ ]?)?(?P<section>[0-9]+)(?:-|[_. –—/:][-_. –—/]*)(?P<slug>.*)"
)


def chapter_number(digits: str) -> str:
    return digits.lstrip("0").rjust(2, "0")


def section_number(digits: str) -> str:
    return digits.lstrip("0") or "0"


def title_slug(title: str) -> str:
    """The convention's five steps, in its order."""
    hyphenated = re.sub(r"\s+", "-", title.lower())
    return re.sub(r"-+", "-", re.sub(r"[^a-z0-9-]", "", hyphenated)).strip("-")


class SectionName(NamedTuple):
    """The three parts as they are written."""

    chapter: str
    section: str
    slug: str

    def __str__(self) -> str:
        return "-".join(self)

    @property
    def numbers(self) -> tuple[str, str]:
        return chapter_number(self.chapter), section_number(self.section)

    @property
    def normal_slug(self) -> str:
        """In a folder's name, unlike in a title, an underscore is a word break."""
        if re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", self.slug):
            return self.slug
        # macOS may store `é` as `e` and an accent, which must not give another slug.
        import unicodedata

        return title_slug(unicodedata.normalize("NFC", self.slug).replace("_", "-"))

    @property
    def slug_loses_letters(self) -> bool:
        import unicodedata

        letters = unicodedata.normalize("NFC", self.slug).lower()
        return any(not c.isascii() and unicodedata.category(c)[0] in "LMN" for c in letters)

    @property
    def right(self) -> "SectionName":
        """The name that keeps every rule. A title with no a-z or 0-9 leaves the slug empty."""
        return SectionName(*self.numbers, self.normal_slug)


def read_section_name(name: str) -> SectionName | None:
    """Read `01-2-x`, and also `01_2_x`, `01.2-x` and `ch01/s2/x`."""
    match = re.fullmatch(_NAME, name)
    if not match:
        return None
    return SectionName(match["chapter"], match["section"], match["slug"].replace("/", "-"))
