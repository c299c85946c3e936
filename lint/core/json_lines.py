"""Reads the lines of the baseline and the lock, each of which is a JSON object."""


def objects_in(text: str) -> list[tuple[int, dict[str, object]]]:
    """Each line that isn't blank, with its number. A broken line gives an empty object."""
    import json

    found = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                value = json.loads(line)
            except (ValueError, RecursionError):
                value = None
            found.append((number, value if isinstance(value, dict) else {}))
    return found
