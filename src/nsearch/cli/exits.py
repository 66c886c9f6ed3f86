"""How the command ends."""

import sys
from enum import IntEnum

from nsearch import LimitReached, Unsolvable
from nsearch.puzzles.tiles import WrongMoves


class Exit(IntEnum):
    SOLVED = 0
    WRONG_MOVES = 1
    BAD_INPUT = 2  # As argparse has it.
    UNSOLVABLE = 3
    LIMIT_REACHED = 4
    INTERRUPTED = 130
    OUTPUT_CLOSED = 141

    @property
    def status(self) -> str:
        return self.name.lower().replace("_", "-")


# With several boards, the code says what most needs attention.
_GRAVITY = (Exit.SOLVED, Exit.UNSOLVABLE, Exit.LIMIT_REACHED, Exit.BAD_INPUT)
_CODES = {
    Unsolvable: Exit.UNSOLVABLE,
    LimitReached: Exit.LIMIT_REACHED,
    WrongMoves: Exit.WRONG_MOVES,
    Exception: Exit.BAD_INPUT,
}


def exit_for(result: object) -> Exit:
    if not isinstance(result, Exception):
        return Exit.SOLVED
    return next(code for kind, code in _CODES.items() if isinstance(result, kind))


def graver(one: Exit, other: Exit) -> Exit:
    return max(one, other, key=_GRAVITY.index)


def describe(error: Exception) -> str:
    cause = str(error)
    if isinstance(error, OSError) and error.filename:
        cause = f"{error.filename}: {error.strerror}"
    return f"{exit_for(error).status.replace('-', ' ')}: {cause}"


def complain(error: Exception) -> Exit:
    print(f"nsearch: {describe(error)}", file=sys.stderr)
    return exit_for(error)
