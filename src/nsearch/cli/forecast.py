"""Passes on the library's forecast that a search cannot finish."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

ADVICE = "; --algorithm reduction finds a short one in seconds"


class _FirstOnly(logging.Handler):
    has_shown = False

    def emit(self, record: logging.LogRecord) -> None:
        if not self.has_shown and sys.stderr is not None:
            self.has_shown = True
            over_progress = "\r" if sys.stderr.isatty() else ""
            print(f"{over_progress}nsearch: {record.getMessage()}{ADVICE}", file=sys.stderr)


@contextmanager
def first_forecast_shown() -> Iterator[None]:
    log, handler = logging.getLogger("nsearch.forecast"), _FirstOnly()
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
