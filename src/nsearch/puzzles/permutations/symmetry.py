"""Finds renumberings of the cells that turn every move into a move, such as turning a ring.

Moves are matched with moves by what their products have in common. Each full match is then proved
by finding the renumbering that makes it.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, repeat
from typing import TypeAlias

from nsearch.puzzles.permutations.moves import IDENTITY, Permutation, differences, padded

Symmetries: TypeAlias = dict[bytes, Permutation]
"""From the move that each move becomes, to the cell that each cell becomes."""

# A symmetry that is missed only makes the tables less dense.
MOST_SYMMETRIES = 64
MOST_MOVES = 64
MOST_STEPS = 3_000
MOST_FAILURES = 60
POWERS = 7


def symmetries(moves: Sequence[Permutation], goal: bytes) -> Symmetries:
    """Return a group of symmetries, the identity first. The moves must be distinct.

    Each takes cells that have equal values in `goal` to cells that have equal values.
    """
    group, failures = {IDENTITY: IDENTITY}, 0
    if len(moves) > MOST_MOVES:
        return group
    for images in _matches(moves):
        if padded(images) in group:
            continue
        cells = _renumbering(list(zip(moves, [moves[n] for n in images], strict=True)), goal)
        if cells and (larger := _closure(group | {padded(images): cells})):
            group = larger
        elif (failures := failures + 1) == MOST_FAILURES:
            break
    return group


def _matches(moves: Sequence[Permutation]) -> Iterator[list[int]]:
    """Yield the ways to match moves under which every product of two keeps its shape."""
    shapes = [[_shape(one.translate(other)) for other in moves] for one in moves]
    steps = iter(range(MOST_STEPS))

    def extend(images: list[int]) -> Iterator[list[int]]:
        if len(images) == len(moves):
            yield images
        elif next(steps, None) is not None:
            wanted = shapes[len(images)]
            for image, row in enumerate(shapes):
                longer = [*images, image]
                if image not in images and all(row[n] == wanted[m] for m, n in enumerate(longer)):
                    yield from extend(longer)

    return extend([])


def _shape(permutation: Permutation) -> bytes:
    """Count the cells that each power moves, which no renumbering changes."""
    powers = accumulate(repeat(permutation, POWERS), bytes.translate)
    return bytes(differences(power, IDENTITY).to_bytes(256).count(0) % 256 for power in powers)


def _renumbering(pairs: list[tuple[Permutation, Permutation]], goal: bytes) -> Permutation | None:
    """Return the renumbering that turns the first move of each pair into the second, if any."""
    images: dict[int, int] = {}
    for first in range(len(goal)):
        if first not in images:
            unused = sorted(set(range(len(goal))) - set(images.values()))
            orbits = (_orbit_images(pairs, goal, first, image) for image in unused)
            if not (orbit := next(filter(None, orbits), None)):
                return None
            images |= orbit
    renamings = {(goal[cell], goal[image]) for cell, image in images.items()}
    is_whole = len(renamings) == len(set(goal))
    return padded(images[cell] for cell in range(len(goal))) if is_whole else None


def _orbit_images(
    pairs: list[tuple[Permutation, Permutation]], goal: bytes, first: int, image: int
) -> dict[int, int] | None:
    """Follow the moves from one cell and its image, which decide the rest of their orbit."""
    images, values, cells = {first: image}, dict[int, int](), [first]
    for cell in cells:
        if values.setdefault(goal[cell], goal[images[cell]]) != goal[images[cell]]:
            return None
        for move, twin in pairs:
            if move[cell] not in images:
                cells.append(move[cell])
            if images.setdefault(move[cell], twin[images[cell]]) != twin[images[cell]]:
                return None
    is_one_to_one = len(set(images.values())) == len(images)
    return images if is_one_to_one and len(set(values.values())) == len(values) else None


def _closure(generators: Symmetries) -> Symmetries | None:
    """Return every product, or None if there are too many."""
    group, pending = dict(generators), list(generators)
    for moves in pending:
        for more_moves, more_cells in generators.items():
            if (product := moves.translate(more_moves)) not in group:
                group[product] = group[moves].translate(more_cells)
                pending.append(product)
        if len(group) > MOST_SYMMETRIES:
            return None
    return group
