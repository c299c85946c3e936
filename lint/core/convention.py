"""What the engine knows about a convention, and what a convention may ask of the engine."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from research_lint.lint.core.paths import Entries, EntryKind
from research_lint.lint.core.rule import Rule
from research_lint.lint.core.setting import Setting
from research_lint.lint.core.spans import Span
from research_lint.lint.core.violation import Noun

if TYPE_CHECKING:
    from research_lint.lint.markdown.document import Document

_T = TypeVar("_T")


class Model(Protocol):
    """A parsed file. Spans are offsets into `document.text`, sorted and not overlapping."""

    document: "Document"

    @property
    def kind(self) -> str:
        """The name of its convention."""

    def units(self) -> list[Span]:
        """The parts that one suppression comment covers whole, such as a log's entries."""
        return []

    def verbatim(self) -> list[Span]:
        """Text that no fix may change, and that is never a violation."""
        return self.document.code

    def maybe_verbatim(self) -> list[Span]:
        """Text that is verbatim if the reader guessed wrong. Only an unsafe fix may change it."""
        return []

    def plain_paths(self) -> list[Span]:
        """Paths of other files that are not written as Markdown links. They follow a move."""
        return []

    def own_links(self) -> list[Span]:
        """The links that the convention's own rules judge, so that no other rule reports them."""
        return []

    def definition(self, offset: int) -> Span | None:
        """Where the ID at `offset` is defined, for an editor's go-to-definition."""
        return None


class Lookups(Protocol):
    """The project's other files. The engine records each lookup, to keep the cache current."""

    root: str

    def kind(self, path: str) -> EntryKind | None: ...

    def entries(self, folder: str) -> Entries: ...

    def read(self, path: str) -> bytes | None:
        """None if the file is missing, can't be opened or is past the size limit."""

    def model(self, path: str) -> Model | None:
        """None if no convention recognises the file, or if it can't be read."""

    def once(self, compute: Callable[["Lookups", str], _T], path: str) -> _T:
        """`compute(self, path)`, with the result shared by all the files that ask for it."""


class File(NamedTuple):
    path: str
    """Relative to the project's root."""
    settings: Mapping[str, Any]
    project: Lookups

    def is_named_by(self, key: str) -> bool:
        """Whether the globs of the setting `key` match this file."""
        globs = self.settings[key]
        return bool(globs and globs.matches(f"{self.project.root}/{self.path}"))


class Note(NamedTuple):
    """What a rule gets whose subject is `any`: a file of whatever convention."""

    file: File
    model: Model


class History(NamedTuple):
    """What a rule gets whose subject is `history`: a changed file, with its earlier versions."""

    file: File
    model: Model | None
    """None if the file was deleted, or is no longer a note. Report that at `file.path`."""
    earlier: list[Model]
    """One version, or in a merge one for each parent that has the file."""
    ancestor: Model | None
    """In a merge, the version that both parents started from."""


class Unreadable(NamedTuple):
    """What a rule gets whose subject is `unreadable`."""

    at: Span | str
    reason: str
    is_ours: bool
    model: Model | None = None
    """What could be read in spite of the fault."""


class Folders(Protocol):
    """The model of a convention that is about folders, and not about the text of files."""

    @property
    def count(self) -> int:
        """How many things it checked, for the summary."""


class Changes(Protocol):
    """What a commit or a pull request changes. Paths are relative to the project's root."""

    @property
    def present(self) -> Sequence[str]: ...

    @property
    def deleted(self) -> Sequence[str]: ...

    def earlier(self, path: str) -> list[bytes]:
        """The file's earlier versions: none if it is new, and several in a merge."""

    def files_containing(self, words: Iterable[str]) -> list[str]:
        """The Markdown files that contain one of `words`, found by one `git grep`."""


def _never(_: Any) -> bool:
    return False


class Convention(NamedTuple):
    """The readers import their parsers when first called, since most files need none."""

    name: str
    """Its rules name this as their subject."""
    counted_as: Noun
    read: Callable[[File, str, bool], Model | None] | None = None
    """Parses a file's text. Returns None for a look-alike, unless told that the kind is known."""
    matches_path: Callable[[File], bool] = _never
    """Whether the path alone, or a setting that names it, makes a file one of this kind."""
    matches_bytes: Callable[[bytes], bool] = _never
    """A quick search. A match means only that the file is worth parsing."""
    is_fallback: bool = False
    """If true, it gets only the files that every other convention declines."""
    settings: tuple[Setting, ...] = ()
    folders: tuple[str, ...] = ()
    """Checked at any depth, even if git ignores them or they are symlinks or submodules."""
    dependents: Callable[[Changes, Lookups], Iterable[str]] | None = None
    """The unchanged files and folders whose verdict a change may alter."""
    read_folders: Callable[[Lookups, Mapping[str, EntryKind]], Folders] | None = None
    """Builds a model from the paths that the run covers."""
    stray_names: tuple[str, ...] = ()
    """Names of files that its folder rules look for outside `folders` too."""
    stray_folders: tuple[str, ...] = ()
    """Common wrong spellings of `folders`. Without a repository, they show where a project is."""


class Registry(NamedTuple):
    """All that a run is handed. The engine imports no convention and no rule."""

    conventions: Sequence[Convention]
    """Where several recognise a file in the same way, by path or by bytes, the first gets it."""
    rules: Sequence[Rule]

    @property
    def folders(self) -> tuple[str, ...]:
        return tuple(folder for convention in self.conventions for folder in convention.folders)

    @property
    def nouns(self) -> tuple[Noun, ...]:
        return tuple(dict.fromkeys(convention.counted_as for convention in self.conventions))
