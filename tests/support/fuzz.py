"""Fuzzes a reader with fixing on: `python tests/fuzz.py log|branch CORPUS_DIR [FLAGS]`.

A crash stops the run. An input whose fix was refused is saved in the current folder.
"""

import sys
import tempfile
import zlib
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["research_lint"]):
    import research_lint.lint.conventions.branch.reader
    import research_lint.lint.conventions.log.reader
    import research_lint.lint.engine.suppressions  # noqa: F401
    from research_lint.lint.config.request import Request
    from research_lint.lint.engine.run import Run
    from research_lint.lint.fixing.text import fix_text
    from research_lint.rules import RULES

    MODULES = [rule.module for rule in RULES]


def main():
    kind = sys.argv.pop(1)
    job = Run(RULES, Request(tempfile.gettempdir())).job_for("auth.md")
    job = job._replace(profile=job.profile._replace(kind=kind))

    def fix(data):
        outcome = fix_text(job, data.decode(errors="ignore").encode(), unsafe=True)
        if outcome.failure:
            # The guard held, so nothing was lost. Keep the input, and go on looking.
            Path(f"refused-{kind}-{zlib.crc32(data):08x}.md").write_bytes(data)

    atheris.Setup(sys.argv, fix)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
