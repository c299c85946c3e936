"""What a file may hold. Each limit is far above real use and bounds time and memory."""

FILE_BYTES = 4 * 1024 * 1024
FILE_LINES = 500_000
YAML_CHARACTERS = 64 * 1024
YAML_DEPTH = 32
