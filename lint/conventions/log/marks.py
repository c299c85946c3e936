"""Whether a file may be a log, from a search of its bytes. It loads no parser."""

import re


def may_be_log(data: bytes) -> bool:
    has_table = re.search(rb"\|[ \t]*#[ \t]*\|[ \t]*Source", data) is not None
    if has_table and (b"Research:" in data or b"Q&A" in data):
        return True
    entry = rb"#[ \t]+[*_]*[Qq][A-Za-z]*[ \t]?[#.-]?[0-9][^\r\n]*\s+(?:<!--|[#*_ ]*(?i:prompt))"
    has_other_mark = has_table or b"Research:" in data or b"Q&A" in data
    return has_other_mark and re.search(entry, data) is not None
