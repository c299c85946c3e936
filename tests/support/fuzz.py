"""Fuzzes checking and fixing: `PYTHONPATH=tests python -m support.fuzz NAME FOLDER [FLAGS]`.

NAME is the path that the text is checked as, which decides its kind: `notes/auth.md` is a log,
`.craft/research/topic/01-a.md` a branch file. FOLDER keeps the corpus; add samples of any other
kind of note to it. FLAGS are libFuzzer's, such as `-max_total_time=600`. A run stops at the first
failure, and saves its input in the current folder.
"""

import os
import re
import sys
import tempfile
from pathlib import Path

_WORD = re.compile(r"verbatim[0-9]+\b")


def fix_and_check(text, name, *, unsafe):
    """The fixed text. Fails if the guard refused a fix, or a second run would change more."""
    from research_lint.lint import api

    result = api.fix_text(text, name, unsafe=unsafe)
    assert not result.report.failures
    assert not [v.message for v in result.report.violations if "needs a manual edit" in v.message]
    assert api.fix_text(result.text, name, unsafe=unsafe).text == result.text
    return result.text


def _check(data, name):
    text = data.decode(errors="ignore")
    fixed = fix_and_check(text, name, unsafe=False)
    # The guard compares the reader with itself. The marked words are counted without the reader.
    assert sorted(_WORD.findall(fixed)) == sorted(_WORD.findall(text))
    fix_and_check(text, name, unsafe=True)


def _samples():
    """Notes with marked words in their prompts, answers and quotes."""
    from support import BRANCH, LOG, imitations

    for text in [LOG, BRANCH, *(str(imitations.generate(seed)) for seed in range(40))]:
        marked = re.sub(r'\nThe |:\*\* "', lambda at: f"{at[0]}verbatim{at.start()} ", text)
        yield from (marked, f"Here it is:\n\n```markdown\n{marked}```\n")


def main():
    import atheris

    program, name, folder, *flags = sys.argv
    corpus = Path(folder).resolve()
    corpus.mkdir(exist_ok=True)
    flags.insert(0, f"-artifact_prefix={os.getcwd()}/")
    with tempfile.TemporaryDirectory() as project:
        os.chdir(project)
        Path(".research-lint.toml").write_text('logs = ["notes/"]\n')
        # Readers and rules are imported on first use, so the whole run is instrumented.
        with atheris.instrument_imports(include=["research_lint"]):
            for number, text in enumerate(_samples()):
                (corpus / f"sample-{number}.md").write_text(text)
            atheris.Setup([program, str(corpus), *flags], lambda data: _check(data, name))
            atheris.Fuzz()


if __name__ == "__main__":
    main()
