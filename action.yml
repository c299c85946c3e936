name: research-lint
description: Check the research notes that a pull request changes, and annotate their lines.
branding:
  icon: book-open
  color: blue

inputs:
  paths:
    description: Files and folders to check, one a line. By default, the working directory.
    default: ""
  args:
    description: More options for research-lint, quoted as in a shell, such as `--strict`.
    default: ""
  changed-since:
    description: A branch, tag or commit to compare with. By default, the event decides.
    default: ""
  all-files:
    description: Set to `true` to check every file, changed or not.
    default: "false"
  verify:
    description: Also check quotes and line references. `true` uses the network, `offline` doesn't.
    default: "false"
  sarif-file:
    description: Also write a SARIF report on every file here, for code scanning.
    default: ""
  working-directory:
    description: The folder to run in. `paths`, `args` and `sarif-file` are relative to it.
    default: "."

runs:
  using: composite
  steps:
    # A policy that demands pinned actions also applies to the actions inside this one.
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
        update-environment: false # The job's own Python stays first on PATH.

    # With -I, Python imports nothing from the pull request or from the job's PYTHONPATH.
    # On self-hosted runners and in containers, it finds libpython only through LD_LIBRARY_PATH.
    - id: install
      shell: bash
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_VERIFY: ${{ inputs.verify }}
      run: |
        export LD_LIBRARY_PATH="${BASE_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$BASE_PYTHON" -I "$GITHUB_ACTION_PATH/action/install.py"

    - id: gate
      shell: bash
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHON: ${{ steps.install.outputs.python-path }}
        GIT_TERMINAL_PROMPT: "0"
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_ALL_FILES: ${{ inputs.all-files }}
        INPUT_VERIFY: ${{ inputs.verify }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
      run: |
        export LD_LIBRARY_PATH="${BASE_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I "$GITHUB_ACTION_PATH/action/gate.py"
