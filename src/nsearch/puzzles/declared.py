"""TopSpin, which is nothing but a declaration."""

from nsearch.puzzles.permutations.moves import cycles
from nsearch.puzzles.permutations.puzzle import DEFAULT_MEMORY, PermutationPuzzle


def topspin(size: int, turned: int = 4, *, memory: int = DEFAULT_MEMORY) -> PermutationPuzzle:
    """Return TopSpin: tokens 0 to `size - 1` on a ring. Move "i" reverses `turned` from cell i.

    Args:
        size: How many tokens the ring has.
        turned: How many of them a move reverses.
        memory: The most bytes that the tables for a goal may take.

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
