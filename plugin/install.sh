# When a session starts: if research-lint isn't on the PATH, install it from the plugin's own files.
command -v research-lint >/dev/null && exit 0
venv=$CLAUDE_PLUGIN_DATA/venv

install() {
  for python in python3 python python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
      "$python" -m venv --clear "$venv" &&
        PATH="$venv/bin:$venv/Scripts:$PATH" python -m pip install --quiet "$CLAUDE_PLUGIN_ROOT"
      return
    fi
  done
  return 1
}

# An update installs again. It brings a new folder, or a new commit in a clone that is used in place.
version="$CLAUDE_PLUGIN_ROOT $(git -C "$CLAUDE_PLUGIN_ROOT" --git-dir=.git rev-parse HEAD 2>/dev/null)"
if [ "$(cat "$venv/installed-from" 2>/dev/null)" != "$version" ]; then
  mkdir -p "$CLAUDE_PLUGIN_DATA"
  if ! install >"$CLAUDE_PLUGIN_DATA/install.log" 2>&1; then
    echo '{"systemMessage": "research-lint could not be installed, so nothing is checked.' \
      'It needs Python 3.11 or later with venv and pip. See install.log in ~/.claude/plugins/data."}'
    exit 0
  fi
  printf %s "$version" >"$venv/installed-from"
fi

# The hook's replies tell the agent to run `research-lint`, so its shell needs the command too.
if [ -n "$CLAUDE_ENV_FILE" ]; then
  quoted=$(printf %s "$venv" | sed "s/'/'\\\\''/g")
  printf 'export PATH="$PATH":%s\n' "'$quoted/bin:$quoted/Scripts'" >>"$CLAUDE_ENV_FILE"
fi
