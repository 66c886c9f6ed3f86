"""The `nsearch` command. It calls the public API only."""

import atexit
import errno
import gc
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import TextIOWrapper

from nsearch import SearchError
from nsearch.cli.arguments import build_parser
from nsearch.cli.exits import Exit, complain

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit code."""
    atexit.register(gc.freeze)  # Else leaving takes 0.1 s to collect what numba made.
    if sys.stdout is None:
        print("nsearch: standard output is closed", file=sys.stderr)
        return Exit.OUTPUT_CLOSED
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Messages quote the user's text.
    try:
        options = build_parser().parse_args(arguments)
        code: Exit = options.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nnsearch: interrupted", file=sys.stderr)
        return Exit.INTERRUPTED
    except OSError as error:
        _drop_unwritten_output()
        # On Windows, a closed pipe gives EINVAL.
        if error.filename is None and error.errno in (errno.EPIPE, errno.EINVAL):
            return Exit.OUTPUT_CLOSED
        return complain(error)
    except (SearchError, ValueError, TypeError) as error:
        return complain(error)
    return code


def _drop_unwritten_output() -> None:
    """Keep Python from failing once more when it flushes standard output on its way out."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()
