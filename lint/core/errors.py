"""The failures that reach a user as a message and not as a traceback."""


class UsageError(Exception):
    """A wrong call, wrong settings or unusable input. The command exits with 2."""


class LimitError(Exception):
    """A file is past one of the stated limits, so it is refused whole."""


def reason(error: OSError) -> str:
    """The system's words for `error`, to follow a colon."""
    return (error.strerror or str(error)).lower()


def explain(error: Exception) -> str:
    if isinstance(error, UsageError | OSError):
        return str(error)
    where = "".join(f" {note}" for note in getattr(error, "__notes__", ()))
    return (
        f"crashed{where}: {type(error).__name__}: {error}. This is a bug: please report it, "
        "with the traceback that RESEARCH_LINT_DEBUG=1 gives"
    )
