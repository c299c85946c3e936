"""The hook for coding agents: checks what an agent writes, as it writes it."""
