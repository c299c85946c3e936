"""The Action's first step: installs its own checkout into a new virtual environment."""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

_NOT_NEEDED = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "tests")


def main() -> int:
    home = Path(tempfile.mkdtemp(prefix="research-lint-", dir=os.environ["RUNNER_TEMP"]))
    # pip builds in the folder that it is given, which for a vendored Action is the job's checkout.
    source = shutil.copytree(Path(__file__).parent.parent, home / "source", ignore=_NOT_NEEDED)
    venv.create(home / "venv", symlinks=os.name != "nt", with_pip=True)
    python = home / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        print(f"python-path={python}", file=outputs)
    pip = [str(python), "-I", "-m", "pip", "--disable-pip-version-check"]
    # -I doesn't reach the processes that pip starts for the build.
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    # Offline too, the extra is what reads local PDF and HTML sources.
    verifies = os.environ.get("INPUT_VERIFY", "").strip().lower() in ("true", "offline")
    package = f"{source}[verify]" if verifies else str(source)
    return subprocess.call([*pip, "install", "--quiet", "--no-compile", package], env=variables)


if __name__ == "__main__":
    sys.exit(main())
