"""Stands in for the name server in the installed command, so that no look-up leaves the machine."""

_MOCK = """
import socket

def look_up(host, port, *arguments, **options):
    if host not in {known!r}:
        raise socket.gaierror(socket.{error}, "mock")
    return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port or 0))]

socket.getaddrinfo = look_up
"""


def resolving(folder, *known, error="EAI_NONAME"):
    """An environment in which the `known` names are 127.0.0.1, and all others give `error`."""
    (folder / "sitecustomize.py").write_text(_MOCK.format(known=known, error=error))
    return {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
