"""The `nsearch` command. It calls the public API only."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper

from nsearch import SearchError
from nsearch.cli.arguments import build_parser
from nsearch.cli.exits import Exit, complain

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit code."""
    atexit.register(gc.freeze)  # Else leaving takes 0.1 s to collect what numba made.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Messages quote the user's text.
    try:
        options = build_parser().parse_args(arguments)
        code: Exit = options.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nnsearch: interrupted", file=sys.stderr)
        return Exit.INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.PIPE_CLOSED
    except (SearchError, ValueError, TypeError, OSError) as error:
        return complain(error)
    return code
