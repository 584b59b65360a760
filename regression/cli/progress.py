"""A line on the terminal that says what a long run is doing, and for how long it has run."""

import sys
import threading
import time
from contextlib import suppress
from typing import Self

_TICK_SECONDS = 0.5  # a shorter run shows nothing


class Progress:
    """A thread shows ``status``, so that the elapsed time updates during a long step."""

    def __init__(self, status: str, *, is_shown: bool = True) -> None:
        self.status = status
        self._is_shown = is_shown and sys.stderr.isatty()
        self._is_done = threading.Event()
        self._thread = threading.Thread(target=self._show_status, daemon=True)

    def __enter__(self) -> Self:
        if self._is_shown:
            self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        """Erase the line, so that other output can start on it."""
        self._is_done.set()
        if self._thread.is_alive():
            self._thread.join()

    def _show_status(self) -> None:
        start, line = time.monotonic(), ""
        with suppress(OSError):  # the terminal was closed
            while not self._is_done.wait(_TICK_SECONDS):
                line = f"{self.status}, {time.monotonic() - start:.0f} s".ljust(len(line))
                print(line, end="\r", file=sys.stderr, flush=True)
            if line:
                print(" " * len(line), end="\r", file=sys.stderr, flush=True)
