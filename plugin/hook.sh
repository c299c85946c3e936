# Answers one event with the user's own research-lint, or else with the one that install.sh made.
PATH="$PATH:$CLAUDE_PLUGIN_DATA/venv/bin:$CLAUDE_PLUGIN_DATA/venv/Scripts"
research-lint agent-hook
# The reply is on standard output. A missing command must block nothing.
exit 0
