"""A progress bar on standard error, shown on a terminal once a run has taken a second."""

import sys
import time

_DELAY_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_WIDTH = 30


class Progress:
    def __init__(self, total: int, unit: str, *, enabled: bool = True) -> None:
        self._total = total
        self._unit = unit
        self._enabled = enabled and sys.stderr.isatty()
        self._done = 0
        self._next_draw = time.monotonic() + _DELAY_SECONDS
        self._drawn = False

    def __enter__(self) -> "Progress":
        return self

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        if self._enabled and (now := time.monotonic()) >= self._next_draw:
            self._next_draw, self._drawn = now + _REDRAW_SECONDS, True
            bar = ("#" * (_WIDTH * self._done // self._total)).ljust(_WIDTH, ".")
            print(
                f"\r[{bar}] {self._done}/{self._total} {self._unit}",
                end="",
                file=sys.stderr,
                flush=True,
            )

    def __exit__(self, *error: object) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
