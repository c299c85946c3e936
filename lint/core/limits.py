"""What a file may hold. Each limit is far above real use and bounds time and memory."""

FILE_BYTES = 4 * 1024 * 1024
FILE_LINES = 200_000
YAML_CHARACTERS = 64 * 1024
YAML_DEPTH = 32
BRANCH_CHARACTERS = 500_000
BRANCH_LINES = 20_000
VIOLATIONS = 30_000
"""In one file. Each takes about a kilobyte, and a line can hold thousands."""
BLOCK_CHARACTERS = 300_000
"""In a table row, or in a block whose links are parsed. Each takes up to 400 bytes."""
