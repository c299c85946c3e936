"""Reads a job's log as GitHub's runner does."""

import re
from typing import NamedTuple


class Command(NamedTuple):
    name: str
    properties: dict[str, str]
    message: str


def commands(log):
    found = []
    for line in re.split("[\r\n]", log):
        assert "##[" not in line, "the runner would obey this, in its older syntax"
        if match := re.fullmatch(r"\s*::([\w-]+) ?(.*?)::(.*)", line):
            pairs = (pair.split("=", 1) for pair in match[2].split(",") if pair)
            properties = {key: _decoded(value, "0D|0A|25|3A|2C") for key, value in pairs}
            found.append(Command(match[1], properties, _decoded(match[3], "0D|0A|25")))
    return found


def _decoded(text, codes):
    return re.sub(f"%({codes})", lambda match: chr(int(match[1], 16)), text)
