"""Shipped puzzles that are nothing but a declaration."""

from nsearch.errors import unknown_name
from nsearch.puzzles.permutations.moves import cycles
from nsearch.puzzles.permutations.puzzle import DEFAULT_MEMORY, PermutationPuzzle

METRICS = ("half-turn", "quarter-turn")

# Stickers are numbered face by face in the order U, R, F, D, L, B, and row by row on each.
FACE_TURNS = {
    "U": cycles(24, (0, 1, 3, 2), (8, 16, 20, 4), (9, 17, 21, 5)),
    "R": cycles(24, (4, 5, 7, 6), (9, 1, 22, 13), (11, 3, 20, 15)),
    "F": cycles(24, (8, 9, 11, 10), (2, 4, 13, 19), (3, 6, 12, 17)),
}


def pocket_cube(metric: str = "half-turn") -> PermutationPuzzle:
    """Return the 2x2x2 cube. The corner between D, L and B stays still, and names the colours.

    >>> pocket_cube().goal.after("R")
    Arrangement('UFUFRRRRFDFDDBDBLLLLUBUB')
    """
    if metric not in METRICS:
        raise ValueError(unknown_name("metric", metric, METRICS))
    moves = {}
    for face, turn in FACE_TURNS.items():
        moves[face] = turn
        if metric == "half-turn":
            moves[f"{face}2"] = tuple(turn[cell] for cell in turn)
    return PermutationPuzzle(moves, "UUUURRRRFFFFDDDDLLLLBBBB")


def topspin(size: int, turned: int = 4, *, memory: int = DEFAULT_MEMORY) -> PermutationPuzzle:
    """Return TopSpin: tokens 0 to `size - 1` on a ring. Move "i" reverses `turned` from cell i.

    >>> topspin(6).goal.after("4")
    Arrangement((5, 4, 2, 3, 1, 0))
    """
    if not 2 <= turned <= size:
        raise ValueError(f"a move must turn from 2 to {size} tokens, not {turned}")
    moves = {}
    for first in range(size):
        cells = [(first + step) % size for step in range(turned)]
        moves[str(first)] = cycles(size, *zip(cells[: turned // 2], cells[::-1], strict=False))
    return PermutationPuzzle(moves, range(size), memory=memory)
