- id: research-lint
  name: research-lint
  description: Check research storage paths, Q&A logs and branch files.
  entry: research-lint check --pre-commit
  language: python
  # A commit that only deletes a file passes no names, and must still be judged.
  always_run: true
  # The default, `file`, would hide symlinks.
  types: []
  # research-lint starts its own workers.
  require_serial: true
  # Otherwise pre-commit hides the warnings of a run that passes.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
- id: research-lint-verify
  name: research-lint verify
  description: Check quotes and line references in research notes, with no network.
  entry: research-lint verify --offline --pre-commit
  language: python
  # A commit that changes or deletes only code is checked through the notes that cite that code.
  always_run: true
  types: []
  require_serial: true
  # Not pre-push: local sources are read from the disk, which need not hold the pushed commit.
  # Otherwise pre-commit hides the warnings of a run that passes.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
