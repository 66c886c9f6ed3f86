"""Finds renumberings of the cells that turn every move into a move, such as turning a ring."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from nsearch.puzzles.permutations.moves import IDENTITY, Permutation, padded

MOST_SYMMETRIES = 64
MOST_STEPS = 2_000  # A symmetry that is missed only weakens the heuristic.


def symmetries(moves: Sequence[Permutation], cells: Sequence[int]) -> list[Permutation]:
    """Return some symmetries, the identity first. `cells` is the order in which to place them."""
    moves = list(dict.fromkeys(moves))
    joining = dict.fromkeys(product(cells, cells), 0)  # A bit for each move from one to the other.
    for cell, (number, move) in product(cells, enumerate(moves)):
        joining[cell, move[cell]] |= 1 << number
    steps = iter(range(MOST_STEPS))

    def narrowed(images: dict[int, int], cell: int, candidates: list[int]) -> list[int] | None:
        """Keep, for each move, the moves that it may still turn into now that `cell` is placed."""
        left = []
        for move, bits in zip(moves, candidates, strict=True):
            for source in cell, move.index(cell):
                if source in images and move[source] in images:
                    bits &= joining[images[source], images[move[source]]]
            if not bits:
                return None
            left.append(bits)
        return left

    def extend(images: dict[int, int], candidates: list[int]) -> Iterator[Permutation]:
        if len(images) == len(cells):
            yield padded(images[cell] for cell in range(len(cells)))
        elif next(steps, None) is not None:
            cell = cells[len(images)]
            is_idle = all(move[cell] == cell for move in moves)
            for image in sorted(({cell} if is_idle else set(cells)) - set(images.values())):
                placed = images | {cell: image}
                if left := narrowed(placed, cell, candidates):
                    yield from extend(placed, left)

    found = islice(extend({}, [(1 << len(moves)) - 1] * len(moves)), MOST_SYMMETRIES)
    return list(dict.fromkeys([IDENTITY, *found]))
