"""Moves as users declare them, and permutations as the rest of this package holds them.

A declared move lists where each cell's piece comes from: `after[cell] = before[move[cell]]`.
A `Permutation` lists where each cell's piece goes. It is padded to 256 bytes, so that
`cells.translate(permutation)` moves many pieces at once, and composes two permutations.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from operator import index
from typing import Any, TypeAlias

from nsearch.errors import unknown_name

Permutation: TypeAlias = bytes

MOST_CELLS = 256
IDENTITY = bytes(range(MOST_CELLS))


def padded(cells: Iterable[int]) -> Permutation:
    given = bytes(cells)
    return given + IDENTITY[len(given) :]


def inverse(permutation: Permutation) -> Permutation:
    return bytes.maketrans(permutation, IDENTITY)


def differences(one: Permutation, other: Permutation) -> int:
    """Return a number whose bytes are zero at the cells where two permutations agree."""
    return int.from_bytes(one) ^ int.from_bytes(other)


def is_even(permutation: Permutation) -> bool:
    cells, swaps = bytearray(permutation), 0
    for place in range(MOST_CELLS):
        while (cell := cells[place]) != place:
            cells[place], cells[cell] = cells[cell], cell
            swaps += 1
    return swaps % 2 == 0


def cycles(size: int, *rings: Sequence[int]) -> tuple[int, ...]:
    """Return the move on `size` cells that carries each piece to the next cell of its ring.

    Args:
        size: How many cells the puzzle has.
        *rings: The cells of each cycle, in order. No cell may be in two.

    >>> cycles(4, (0, 1, 2))
    (2, 0, 1, 3)
    """
    cells = [cell for ring in rings for cell in ring]
    if len(set(cells)) < len(cells) or not set(cells) <= set(range(size)):
        raise ValueError(f"rings must name cells from 0 to {size - 1}, each at most once: {rings}")
    sources = list(range(size))
    for ring in rings:
        for place, cell in enumerate(ring):
            sources[cell] = ring[place - 1]
    return tuple(sources)


def read_moves(declared: Mapping[str, Iterable[int]], size: int) -> dict[str, tuple[int, ...]]:
    if not isinstance(declared, Mapping):
        raise TypeError(f"moves must map each name to a permutation, not {declared!r}")
    if not declared:
        raise ValueError("a puzzle needs at least one move")
    return {name: _read_move(name, move, size) for name, move in declared.items()}


def with_inverses(given: dict[str, tuple[int, ...]]) -> dict[str, tuple[int, ...]]:
    """Put after each move its inverse, primed, if that is not declared too."""
    known, moves = set(given.values()), {}
    for name, move in given.items():
        moves[name] = move
        undo = tuple(inverse(padded(move))[: len(move)])
        if undo not in known:
            if f"{name}'" in given:
                raise ValueError(f"move {name + chr(39)!r} does not undo {name!r}; rename it")
            known.add(undo)
            moves[f"{name}'"] = undo
    return moves


def split_names(moves: Iterable[str], known: Collection[str]) -> list[str]:
    """Return the names in some texts, each of which is a name, or names with spaces between."""
    names = []
    for text in moves:
        if isinstance(text, list | tuple):
            raise ValueError(f"give each move as an argument of its own, as in *{text!r:.80}")
        names += text.split() if isinstance(text, str) and text not in known else [text]
    for name in names:
        if not isinstance(name, str) or name not in known:
            raise ValueError(unknown_name("move", name, known))
    return names


def _read_move(name: Any, move: Any, size: int) -> tuple[int, ...]:
    if not isinstance(name, str):
        raise TypeError(f"a move's name must be text, not {name!r}")
    sources = _cell_numbers(name, move)
    if fault := _fault(sources, size):
        raise ValueError(f"move {name!r} is not a permutation of 0 to {size - 1}: {fault}")
    return sources


def _cell_numbers(name: str, move: Any) -> tuple[int, ...]:
    if not isinstance(move, Mapping | Set):  # Either would be read as the move that does nothing.
        with suppress(TypeError):
            return tuple(map(index, move))
    raise TypeError(f"move {name!r} must be a sequence of cell numbers, not {move!r}")


def _fault(sources: tuple[int, ...], size: int) -> str | None:
    if len(sources) != size:
        return f"it lists {len(sources)} cells, and the goal has {size}"
    for cell in sources if set(sources) != set(range(size)) else ():
        if not 0 <= cell < size:
            return f"there is no cell {cell}"
        if sources.count(cell) > 1:
            return f"it lists {cell} twice and leaves out {min(set(range(size)) - set(sources))}"
    return None
