"""Keeps users' text as text on a terminal, in a CI log and in a shell command."""

import os
import re
import sys
from typing import TextIO

# Controls, line separators, direction overrides, and the stand-ins for bytes that aren't UTF-8.
_UNPRINTABLE = "[\x00-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_NAMES = {"\n": "\\n", "\r": "\\r"}


def printable(text: str) -> str:
    """`text` on one line, with nothing that a terminal or a CI runner would act on."""
    if not text.isprintable():
        text = re.sub(_UNPRINTABLE, lambda match: _escape(match[0]), text)
    # GitHub's runner obeys `::` at the start of a line, and `##[` anywhere.
    text = text.replace("##[", "##\\[")
    return f"./{text}" if text.lstrip().startswith("::") else text


def _escape(character: str) -> str:
    code = ord(character)
    if code < 0xA0 or 0xDC80 <= code <= 0xDCFF:
        return _NAMES.get(character) or f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}"


def well_formed(text: str) -> str:
    """`text` with any byte that isn't UTF-8 spelt out, for formats that must be Unicode."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", lambda m: _escape(m[0]), text)


def shell_word(word: str) -> str:
    """`word` quoted for the user's shell."""
    import shlex

    if os.name == "nt":
        # Both cmd and PowerShell take double quotes, which no Windows file name can hold.
        return word if re.fullmatch(r"[\w./:\\-]+", word) else f'"{printable(word)}"'
    if printable(word) == word:
        return shlex.quote(word)
    return (
        "$'"
        + "".join(
            chr(b) if chr(b).isalnum() and b < 128 else f"\\x{b:02x}" for b in os.fsencode(word)
        )
        + "'"
    )


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (
        stream.isatty() and os.environ.get("TERM") != "dumb"
    )


def complain(message: str) -> None:
    print(f"research-lint: {printable(message)}", file=sys.stderr)
