"""A sliding-tile board. It reaches the engine through the protocols that any puzzle may use."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cache, partial
from itertools import permutations
from math import factorial
from typing import TYPE_CHECKING, Self, overload

from attrs import frozen

from nsearch.compiled.kernels.loader import import_compiler
from nsearch.engine.switch import CompiledForm
from nsearch.engine.task import Events, Task
from nsearch.errors import unknown_name
from nsearch.puzzles.tiles import heuristics
from nsearch.puzzles.tiles.compiled_form import compiled_form
from nsearch.puzzles.tiles.geometry import BLANK, OPPOSITE, Shape, Tiles, neighbours
from nsearch.puzzles.tiles.goals import GOALS, can_reach, explain_unreachable
from nsearch.puzzles.tiles.notation import spell
from nsearch.puzzles.tiles.reader import read_shape, read_tiles
from nsearch.results import Notation
from nsearch.visited.cantor import with_digit

if TYPE_CHECKING:
    from nsearch.svg.routes import Route, Scene
    from nsearch.svg.timeline import Timeline


@frozen(init=False, repr=False, eq=False)
class Board(Sequence[int]):
    """A sliding-tile board: the sequence of its tiles, row by row, with 0 for the blank.

    Args:
        tiles: Text, a flat or nested sequence, an array or another board.
        shape: `(rows, columns)`. Without it, a flat list is read as a square.

    Attributes:
        tiles: The tiles, as a tuple.
        shape: The rows and columns.

    >>> Board("283104765").after("U")
    Board('2 0 3/1 8 4/7 6 5')
    >>> list(Board("1 2/0 3"))
    [1, 2, 0, 3]
    """

    tiles: Tiles
    shape: Shape

    unit_moves = True  # Every move costs 1 and can be undone.
    default_algorithm = "ida*"

    def __init__(self, tiles: object, shape: Shape | None = None) -> None:
        tiles, shape = read_tiles(tiles.rows if isinstance(tiles, Board) else tiles, shape)
        _set_tiles(self, tiles)
        _set_shape(self, shape)

    @staticmethod
    @cache
    def goal(name: str, shape: Shape) -> "Board":
        """Return the "blank-last", "blank-first" or "spiral" board of a shape."""
        if name not in GOALS:
            raise ValueError(unknown_name("goal", name, GOALS))
        return Board(GOALS[name](read_shape(shape)), shape)

    @property
    def rows(self) -> tuple[Tiles, ...]:
        """The tiles of each row."""
        columns = self.shape[1]
        return tuple(self.tiles[at : at + columns] for at in range(0, len(self.tiles), columns))

    @property
    def blank(self) -> int:
        """The blank's index in `tiles`."""
        return self.tiles.index(BLANK)

    def after(self, move: str) -> "Board":
        """Return the board after the blank goes "U", "L", "R" or "D"."""
        blank = self.blank
        cell = neighbours(self.shape)[blank].get(move)
        if cell is None:
            if move not in OPPOSITE:
                raise ValueError(unknown_name("move", move, OPPOSITE))
            raise ValueError(f"the blank cannot go {move!r} on {self!r}")
        return self._slide(cell, blank)

    def successors(self) -> Iterator[tuple[str, "Board", int]]:
        blank = self.blank
        for move, cell in neighbours(self.shape)[blank].items():
            yield move, self._slide(cell, blank), 1

    def predecessors(self) -> Iterator[tuple[str, "Board", int]]:
        for move, board, cost in self.successors():
            yield OPPOSITE[move], board, cost

    def default_goal(self) -> "Board":
        return Board.goal("blank-last", self.shape)

    def why_unreachable(self, goal: "Board") -> str | None:
        if self.shape == goal.shape and can_reach(self.tiles, goal.tiles, self.shape):
            return None
        return explain_unreachable(self.tiles, self.shape)

    def heuristic(self, goal: "Board", name: str | None = None) -> Callable[["Board"], float]:
        """Return the named heuristic for a goal, or the one that suits a search from here."""
        return heuristics.choose(self, goal, name)

    def compiled_form(self, task: Task) -> CompiledForm | None:
        return compiled_form(task)

    def reduction(self, task: Task, effort: float) -> Events:
        """Search as `algorithm="reduction"` does."""
        yield from task.within_limits(partial(import_compiler, task.meter))
        from nsearch.puzzles.tiles.reduction.driver import reduce_board

        yield from reduce_board(task, effort)

    def rank(self) -> int:
        """Number this board among the half of all arrangements that it can reach."""
        tiles = [tile for tile in self.tiles if tile != BLANK]
        number, unused = self.blank, (1 << len(self.tiles)) - 2
        for tile in tiles[:-2]:  # Parity settles the order of the last two.
            number, unused = with_digit(number, unused, tile)
        return number

    def rank_count(self) -> int:
        return len(self.tiles) * max(1, factorial(len(self.tiles) - 1) // 2)

    def all_states(self) -> Iterator["Board"]:
        for tiles in permutations(range(len(self.tiles))):
            if can_reach(tiles, self.tiles, self.shape):
                yield self.with_tiles(tiles)

    def with_tiles(self, tiles: Tiles) -> Self:
        """Return a board of this class and shape, without checking the tiles."""
        board = object.__new__(type(self)) if type(self) is Board else copy(self)
        _set_tiles(board, tiles)
        _set_shape(board, self.shape)
        return board

    def _slide(self, cell: int, blank: int) -> "Board":
        tiles = list(self.tiles)
        tiles[blank], tiles[cell] = tiles[cell], BLANK
        return self.with_tiles(tuple(tiles))

    def _repr_svg_(self) -> str:
        from nsearch.puzzles.tiles.picture import still

        return still(self)

    def _animation_(self, route: "Route", timeline: "Timeline") -> "Scene | None":
        from nsearch.puzzles.tiles.picture import sliding

        return sliding(route, timeline)

    def _notation_(self, moves: Iterable[object], notation: Notation) -> str:
        return spell(self, map(str, moves), notation)

    def __lt__(self, other: "Board") -> bool:
        return (self.tiles, self.shape) < (other.tiles, other.shape)

    @overload
    def __getitem__(self, cell: int) -> int: ...
    @overload
    def __getitem__(self, cell: slice) -> Tiles: ...
    def __getitem__(self, cell: int | slice) -> int | Tiles:
        return self.tiles[cell]

    def __iter__(self) -> Iterator[int]:
        return iter(self.tiles)

    def __len__(self) -> int:
        return len(self.tiles)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self.tiles == other.tiles and self.shape == other.shape

    def __hash__(self) -> int:
        return hash(self.tiles)

    def __repr__(self) -> str:
        text = "/".join(" ".join(map(str, row)) for row in self.rows)
        return f"Board({text!r}, {self.shape})" if self.shape[0] == 1 else f"Board({text!r})"

    def __str__(self) -> str:
        if 1 in self.shape:
            return repr(self)  # A bare line of tiles would read back as a square.
        width = len(str(len(self.tiles) - 1))
        return "\n".join(" ".join(f"{tile or '_':>{width}}" for tile in row) for row in self.rows)


# Writing the slots directly is three times as fast as getting round `frozen` by name.
_set_tiles: Callable[[Board, Tiles], None] = vars(Board)["tiles"].__set__
_set_shape: Callable[[Board, Shape], None] = vars(Board)["shape"].__set__
