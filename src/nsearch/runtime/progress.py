"""One line of progress, for a person who is watching."""

import os
import sys
from contextlib import suppress
from math import inf
from threading import current_thread, main_thread
from time import perf_counter

REDRAW_SECONDS = 0.1


class ProgressLine:
    """Is drawn only by the main thread, on a terminal or in a notebook.

    `NSEARCH_PROGRESS=never` turns it off.
    """

    def __init__(self) -> None:
        self._width = 0
        self._drawn_at = -inf

    def show(self, text: str) -> None:
        if (now := perf_counter()) - self._drawn_at >= REDRAW_SECONDS:
            self._drawn_at = now
            self._draw(text)

    def close(self) -> None:
        """Erase the line. It may be shown again."""
        if self._width:
            self._draw("")

    def _draw(self, text: str) -> None:
        from shutil import get_terminal_size

        with suppress(OSError, ValueError):  # A closed stream is no reason to end a search.
            if _someone_is_watching():
                text = text[: get_terminal_size().columns - 1]
                sys.stderr.write("\r" + text.ljust(self._width) + ("" if text else "\r"))
                sys.stderr.flush()
                self._width = len(text)


def _someone_is_watching() -> bool:
    if os.environ.get("NSEARCH_PROGRESS") == "never" or current_thread() is not main_thread():
        return False
    return sys.stderr is not None and ("ipykernel" in sys.modules or sys.stderr.isatty())
