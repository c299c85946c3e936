"""Whether a file may be a log, from a search of its bytes. It loads no parser."""

import re


def may_be_log(data: bytes) -> bool:
    """True for all that `reader.is_log` accepts, and for little else."""
    has_title, has_qa = b"Research:" in data, b"&" in data and b"Q&A" in data
    # A plain search is several times as quick as a pattern, and rules out most files.
    has_table = (
        b"|" in data
        and b"Source" in data
        and bool(re.search(rb"\|[ \t]*#[ \t]*\|[ \t]*Source", data))
    )
    if has_table and (has_title or has_qa):
        return True
    if not (has_title or has_table or has_qa):
        return False
    entry_heading = rb"#[ \t][^A-Za-z0-9#\r\n]*+[Qq][A-Za-z]*+[ \t]?[#.-]?[0-9]"
    return re.search(entry_heading, data) is not None and (has_title or b"prompt" in data.lower())
