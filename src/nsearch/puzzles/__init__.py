"""The puzzles that ship with nsearch, and the means to write more."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nsearch.primitives.records import updated

if TYPE_CHECKING:
    from nsearch.puzzles.cubes import pocket_cube, rubiks_cube
    from nsearch.puzzles.declared import topspin
    from nsearch.puzzles.hanoi import Hanoi
    from nsearch.puzzles.pancakes import Pancakes
    from nsearch.puzzles.permutations.goal_pattern import GoalPattern
    from nsearch.puzzles.permutations.moves import cycles
    from nsearch.puzzles.permutations.puzzle import Arrangement, PermutationPuzzle
    from nsearch.puzzles.tiles.weighted import WeightedBoard
    from nsearch.puzzles.tuples import flipped, replaced, swapped

__all__ = [
    "Arrangement",
    "GoalPattern",
    "Hanoi",
    "Pancakes",
    "PermutationPuzzle",
    "WeightedBoard",
    "cycles",
    "flipped",
    "pocket_cube",
    "replaced",
    "rubiks_cube",
    "swapped",
    "topspin",
    "updated",
]

# `import nsearch` passes through this package, so each module waits until it is asked for.
_MODULES = {
    "cubes": ("pocket_cube", "rubiks_cube"),
    "declared": ("topspin",),
    "hanoi": ("Hanoi",),
    "pancakes": ("Pancakes",),
    "permutations.goal_pattern": ("GoalPattern",),
    "permutations.moves": ("cycles",),
    "permutations.puzzle": ("Arrangement", "PermutationPuzzle"),
    "tiles.weighted": ("WeightedBoard",),
    "tuples": ("flipped", "replaced", "swapped"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
