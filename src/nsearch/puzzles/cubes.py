"""The 2x2x2 and 3x3x3 cubes, declared as stickers.

Stickers are numbered face by face in the order U, R, F, D, L, B, and row by row on each.
"""

from collections.abc import Hashable, Iterable
from itertools import product
from typing import TypeAlias

from nsearch.errors import unknown_name
from nsearch.puzzles.permutations.puzzle import DEFAULT_MEMORY, Arrangement, PermutationPuzzle

Vector: TypeAlias = tuple[int, ...]

METRICS = ("half-turn", "quarter-turn")
FACES = "URFDLB"
RIGHT, UP, FRONT = (1, 0, 0), (0, 1, 0), (0, 0, 1)
LEFT, DOWN, BACK = (-1, 0, 0), (0, -1, 0), (0, 0, -1)
# The way that each face looks, the way down its columns, and the way along its rows.
AXES = {
    "U": (UP, FRONT, RIGHT),
    "R": (RIGHT, DOWN, BACK),
    "F": (FRONT, DOWN, RIGHT),
    "D": (DOWN, BACK, RIGHT),
    "L": (LEFT, DOWN, FRONT),
    "B": (BACK, DOWN, LEFT),
}
POCKET_CORNERS = (
    *((0, 16, 21), (1, 5, 20), (2, 8, 17), (3, 4, 9)),
    *((12, 10, 19), (13, 6, 11), (14, 18, 23), (15, 7, 22)),
)
FIXED_CORNER = (14, 18, 23)  # Its stickers on D, L and B.
CENTRES = range(4, 54, 9)


def pocket_cube(metric: str = "half-turn", *, memory: int = DEFAULT_MEMORY) -> PermutationPuzzle:
    """Return the 2x2x2 cube. The faces U, R and F turn, so one corner stays still.

    Its `state` takes 24 stickers in any six colours, and renames each colour for the face that
    it must end on.

    Args:
        metric: "half-turn", where `R2` is one move, or "quarter-turn".
        memory: The most bytes that the tables for a goal may take.

    >>> pocket_cube().goal.after("R")
    Arrangement('UFUFRRRRFDFDDBDBLLLLUBUB')
    >>> pocket_cube().state("wwww bbbb rrrr yyyy gggg oooo") == pocket_cube().goal
    True
    """
    return _cube(2, "URF", metric, memory)


def rubiks_cube(metric: str = "half-turn", *, memory: int = DEFAULT_MEMORY) -> PermutationPuzzle:
    """Return the 3x3x3 cube. All six faces turn, so the centres stay still.

    Its `state` takes 54 stickers in any six colours, and renames each colour for the face whose
    centre has it.

    Args:
        metric: "half-turn", where `R2` is one move, or "quarter-turn".
        memory: The most bytes that the tables for a goal may take.

    >>> from nsearch import solve
    >>> solve(rubiks_cube().goal.after("R U R' U'")).moves
    ('U', 'R', "U'", "R'")
    """
    return _cube(3, FACES, metric, memory)


class Cube(PermutationPuzzle):
    """A cube that can be read in any colours, held any way up."""

    def state(self, pieces: Iterable[Hashable]) -> Arrangement:
        stickers = self._read_cells(pieces)
        is_pocket = len(stickers) == len(POCKET_CORNERS) * 3
        colours = _corner_colours(stickers) if is_pocket else [stickers[at] for at in CENTRES]
        faces = dict(zip(colours, FACES, strict=False))
        if len(faces) == len(FACES) and set(stickers) == set(faces):
            return super().state(map(faces.__getitem__, stickers))
        if set(stickers) == set(FACES):  # No cube looks like this, and `solve` will say why.
            return super().state(stickers)
        raise ValueError(
            f"the stickers have {len(set(stickers))} colours, which cannot be those of six faces: "
            + ("each must share no corner with one other" if is_pocket else "see the centres")
        )


def _corner_colours(stickers: tuple[Hashable, ...]) -> list[Hashable]:
    """Return the colour of each face. Opposite colours are those that share no corner."""
    corners = [{stickers[at] for at in corner} for corner in POCKET_CORNERS]
    fixed = [stickers[at] for at in FIXED_CORNER]
    opposites = [
        set(stickers).difference(*(corner for corner in corners if colour in corner))
        for colour in fixed
    ]
    return [*(each.pop() for each in opposites if len(each) == 1), *fixed]


def _cube(side: int, turning: str, metric: str, memory: int) -> Cube:
    if metric not in METRICS:
        raise ValueError(unknown_name("metric", metric, METRICS))
    offsets = range(1 - side, side, 2)
    places = [
        _combine((side, row, column), AXES[face])
        for face, row, column in product(FACES, offsets, offsets)
    ]
    moves = {}
    for face in turning:
        turn = moves[face] = [places.index(_source(place, face, side)) for place in places]
        if metric == "half-turn":
            moves[f"{face}2"] = [turn[cell] for cell in turn]
    return Cube(moves, "".join(face * side**2 for face in FACES), memory=memory)


def _source(place: Vector, face: str, side: int) -> Vector:
    """Return where a sticker comes from when a face turns clockwise."""
    height, row, column = (
        sum(a * b for a, b in zip(place, axis, strict=True)) for axis in AXES[face]
    )
    return _combine((height, -column, row), AXES[face]) if height >= side - 1 else place


def _combine(weights: Vector, axes: tuple[Vector, ...]) -> Vector:
    return tuple(sum(w * axis[n] for w, axis in zip(weights, axes, strict=True)) for n in range(3))
