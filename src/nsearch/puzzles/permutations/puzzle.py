"""A permutation puzzle, and its states."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from operator import index
from random import Random
from typing import Any

from attrs import field, frozen

from nsearch.engine.switch import CompiledForm
from nsearch.engine.task import Task
from nsearch.errors import unknown_name
from nsearch.puzzles.permutations import numbering
from nsearch.puzzles.permutations.frame import Frame
from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.moves import (
    MOST_CELLS,
    inverse,
    padded,
    read_moves,
    split_names,
    with_inverses,
)

DEFAULT_MEMORY = 64_000_000
PATTERNS = "pattern-database"


@frozen(init=False, repr=False, eq=False)
class PermutationPuzzle:
    """Named moves that rearrange pieces, and the arrangement to reach. Pieces may look alike.

    A move lists where each cell's piece comes from. Inverse moves are added, with primed names.
    Pattern databases take at most `memory` bytes.

    >>> from nsearch import solve
    >>> ring = PermutationPuzzle({"turn": (1, 2, 3, 0), "swap": (1, 0, 2, 3)}, "abcd")
    >>> solve(ring.state("adbc")).moves
    ('swap', 'turn')
    """

    moves: Mapping[str, tuple[int, ...]]
    memory: int
    labels: tuple[Hashable, ...]  # The distinct pieces. A piece's look is its place here.
    group: Group
    sources: Mapping[str, bytes]
    _goal_looks: bytes

    def __init__(
        self,
        moves: Mapping[str, Iterable[int]],
        goal: Iterable[Hashable],
        *,
        memory: int = DEFAULT_MEMORY,
    ) -> None:
        pieces = tuple(goal)
        if not 0 < len(pieces) <= MOST_CELLS:
            raise ValueError(f"a goal must have 1 to {MOST_CELLS} pieces, not {len(pieces)}")
        if index(memory) < 0:
            raise ValueError(f"memory must be 0 or more, not {memory}")
        moves = with_inverses(read_moves(moves, len(pieces)))
        sources = {name: bytes(move) for name, move in moves.items()}
        group = Group.of(len(pieces), tuple(inverse(padded(move)) for move in sources.values()))
        labels = tuple(dict.fromkeys(pieces))
        looks = bytes(map(labels.index, pieces))
        self.__attrs_init__(moves, memory, labels, group, sources, looks)

    @property
    def goal(self) -> "Arrangement":
        return Arrangement(self, self._goal_looks)

    def state(self, pieces: Iterable[Hashable]) -> "Arrangement":
        """Return the arrangement that has these pieces, cell by cell."""
        pieces = self.read_cells(pieces)
        given, wanted = Counter(pieces), Counter(self.goal.pieces)
        if given != wanted:
            raise ValueError(
                f"these are not the goal's pieces: {list((wanted - given).elements())} are "
                f"missing, and {list((given - wanted).elements())} are extra"
            )
        return Arrangement(self, bytes(map(self.labels.index, pieces)))

    def read_cells(self, cells: Iterable[Hashable]) -> tuple[Hashable, ...]:
        """Return one value for each cell. Text may have spaces and line breaks to group them."""
        if isinstance(cells, str) and len(cells) != self.group.size:
            cells = "".join(cells.split())
        if len(cells := tuple(cells)) != self.group.size:
            raise ValueError(f"the puzzle has {self.group.size} cells, not {len(cells)}")
        return cells

    def random_state(self, seed: int | None = None) -> "Arrangement":
        """Return one of the arrangements that can reach the goal, each as likely as any other."""
        return Arrangement(self, self.goal.frame.looks(self.group.chain.sample(Random(seed))))

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, PermutationPuzzle)
            and list(self.sources.items()) == list(other.sources.items())
            and self.goal.pieces == other.goal.pieces
        )

    def __hash__(self) -> int:
        return hash(self._goal_looks)

    def __reduce__(self) -> tuple[Any, ...]:
        return _declare, (type(self), self.moves, self.goal.pieces, self.memory)

    def __repr__(self) -> str:
        return f"<PermutationPuzzle of {self.group.size} pieces: {' '.join(self.moves)}>"


@frozen(repr=False)
class Arrangement:
    """A state of a `PermutationPuzzle`. Get one from the puzzle's `state` or `goal`."""

    puzzle: PermutationPuzzle = field(hash=False)
    looks: bytes

    unit_moves = True

    @property
    def pieces(self) -> tuple[Any, ...]:
        return tuple(map(self.puzzle.labels.__getitem__, self.looks))

    @property
    def frame(self) -> Frame:
        return Frame.of(self.puzzle.group, self.looks)

    @property
    def default_algorithm(self) -> str:
        # Pieces that look alike make many routes meet, and may hide that there is none.
        return "ida*" if self.puzzle.goal.frame.is_distinct else "a*"

    def after(self, *moves: str) -> "Arrangement":
        looks, sources = self.looks, self.puzzle.sources
        for move in split_names(moves, sources):
            looks = sources[move].translate(padded(looks))
        return Arrangement(self.puzzle, looks)

    def successors(self) -> Iterator[tuple[str, "Arrangement", int]]:
        puzzle, looks = self.puzzle, padded(self.looks)
        for move, sources in puzzle.sources.items():
            yield move, Arrangement(puzzle, sources.translate(looks)), 1

    def predecessors(self) -> Iterator[tuple[str, "Arrangement", int]]:
        puzzle, looks = self.puzzle, padded(self.looks)
        for move, targets in zip(puzzle.sources, puzzle.group.moves, strict=True):
            yield move, Arrangement(puzzle, targets[: len(self.looks)].translate(looks)), 1

    def default_goal(self) -> "Arrangement":
        return self.puzzle.goal

    def why_unreachable(self, goal: "Arrangement") -> str | None:
        if not isinstance(goal, Arrangement) or goal.puzzle != self.puzzle:
            raise TypeError(f"the goal must come from this puzzle's `state(...)`, not be {goal!r}")
        return goal.frame.why_unreachable(self.looks)

    def heuristic(self, goal: "Arrangement", name: str | None = None) -> Callable[[Any], float]:
        if name not in (None, PATTERNS):
            raise ValueError(unknown_name("heuristic", name, [PATTERNS]))
        from nsearch.puzzles.permutations.heuristic import PatternHeuristic  # It needs numpy.

        return PatternHeuristic(goal, goal.puzzle.memory)

    def compiled_form(self, task: Task) -> CompiledForm | None:
        from nsearch.puzzles.permutations.compiled_form import compiled_form  # It needs numpy.

        return compiled_form(task)

    def rank(self) -> int:
        return numbering.rank(self.looks, self.puzzle.goal.frame, len(self.puzzle.labels))

    def rank_count(self) -> int:
        return numbering.rank_count(self.looks, self.puzzle.goal.frame, len(self.puzzle.labels))

    def with_looks(self, looks: bytes) -> "Arrangement":
        return Arrangement(self.puzzle, looks)

    def __repr__(self) -> str:
        pieces = self.pieces
        is_text = all(isinstance(piece, str) and len(piece) == 1 for piece in pieces)
        return f"Arrangement({''.join(pieces) if is_text else pieces!r})"


def _declare(cls: type[PermutationPuzzle], moves: Any, goal: Any, memory: int) -> PermutationPuzzle:
    return cls(moves, goal, memory=memory)
