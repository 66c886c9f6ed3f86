"""A permutation puzzle, and its states."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from operator import index
from random import Random
from typing import Any, Self

from attrs import field, frozen

from nsearch.engine.switch import CompiledForm
from nsearch.engine.task import Task
from nsearch.errors import unknown_name
from nsearch.puzzles.permutations import numbering
from nsearch.puzzles.permutations.compiled_form import PATTERNS, compiled_form
from nsearch.puzzles.permutations.goal_pattern import GoalPattern
from nsearch.puzzles.permutations.goals import Relabelling, for_state
from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.moves import (
    MOST_CELLS,
    inverse,
    padded,
    read_moves,
    split_names,
    with_inverses,
)
from nsearch.puzzles.permutations.solver.progress import Progress
from nsearch.runtime.meter import Meter

DEFAULT_MEMORY = 64_000_000


@frozen(init=False, repr=False, eq=False)
class PermutationPuzzle:
    """Named moves that rearrange pieces, and the arrangement to reach. Every move costs 1.

    Args:
        moves: For each name, where each cell's piece comes from, so that
            `after[cell] = before[move[cell]]`. `cycles` writes such a move.
        goal: The piece in each cell, up to 256 of them. Pieces are any hashable values, and equal
            ones look alike.
        inverses: Add the inverse of each move, under its name with a prime, unless some move
            undoes it already. Without this, moves go one way only.
        memory: The most bytes that the tables for a goal may take.

    >>> from nsearch import solve
    >>> ring = PermutationPuzzle({"turn": (1, 2, 3, 0), "swap": (1, 0, 2, 3)}, "abcd")
    >>> solve(ring.state("adbc")).moves
    ('swap', 'turn')
    """

    moves: Mapping[str, tuple[int, ...]]
    memory: int
    labels: tuple[Hashable, ...]  # The distinct pieces. A piece's colour is its place here.
    group: Group
    sources: Mapping[str, bytes]
    _goal_colours: bytes

    def __init__(
        self,
        moves: Mapping[str, Iterable[int]],
        goal: Iterable[Hashable],
        *,
        inverses: bool = True,
        memory: int = DEFAULT_MEMORY,
    ) -> None:
        pieces = tuple(goal)
        if not 0 < len(pieces) <= MOST_CELLS:
            raise ValueError(f"a goal must have 1 to {MOST_CELLS} pieces, not {len(pieces)}")
        if index(memory) < 0:
            raise ValueError(f"memory must be 0 or more, not {memory}")
        given = read_moves(moves, len(pieces))
        moves = with_inverses(given) if inverses else given
        sources = {name: bytes(move) for name, move in moves.items()}
        group = Group.of(len(pieces), tuple(inverse(padded(move)) for move in sources.values()))
        labels = tuple(dict.fromkeys(pieces))
        colours = bytes(map(labels.index, pieces))
        self.__attrs_init__(moves, index(memory), labels, group, sources, colours)

    @property
    def goal(self) -> "Arrangement":
        """The solved state."""
        return Arrangement(self, self._goal_colours)

    def state(self, pieces: Iterable[Hashable]) -> "Arrangement":
        """Return the arrangement that has these pieces.

        Args:
            pieces: The goal's pieces, cell by cell. Text may have spaces to group them.

        >>> PermutationPuzzle({"turn": (1, 2, 3, 0)}, "abcd").state("cd ab")
        Arrangement('cdab')
        """
        pieces = self._read_cells(pieces)
        given, wanted = Counter(pieces), Counter(self.goal.pieces)
        if given != wanted:
            raise ValueError(
                f"these are not the goal's pieces: {list((wanted - given).elements())} are "
                f"missing, and {list((given - wanted).elements())} are extra"
            )
        return Arrangement(self, bytes(map(self.labels.index, pieces)))

    def _read_cells(self, cells: Iterable[Hashable]) -> tuple[Hashable, ...]:
        if isinstance(cells, str) and len(cells) != self.group.size:
            cells = "".join(cells.split())
        if len(cells := tuple(cells)) != self.group.size:
            raise ValueError(f"the puzzle has {self.group.size} cells, not {len(cells)}")
        return cells

    def random_state(self, seed: int | None = None) -> "Arrangement":
        """Return one of the arrangements that can reach the goal, each as likely as any other.

        Args:
            seed: The same seed gives the same state.

        >>> PermutationPuzzle({"swap": (1, 0, 2)}, "abc").random_state(1).pieces[2]
        'c'
        """
        sources = inverse(self.group.chain.sample(Random(seed)))[: self.group.size]
        return Arrangement(self, sources.translate(padded(self._goal_colours)))

    def pattern(self, cells: Iterable[Any], ignore: Hashable = ".") -> GoalPattern:
        """Return a goal in which only some cells matter.

        Args:
            cells: For each cell, the piece that must be there, a set of the pieces that may be,
                or `ignore`. In text, a set is written in brackets, and spaces may group cells.
            ignore: What stands for a cell that does not matter.

        >>> from nsearch import solve
        >>> ring = PermutationPuzzle({"turn": (1, 2, 3, 0)}, "abcd")
        >>> solve(ring.goal, ring.pattern("[cd]...")).states[-1]
        Arrangement('dabc')
        """
        return GoalPattern.read(cells, ignore, self.labels, self.group.size)

    def using(self, *moves: str) -> Self:
        """Return the same puzzle with only some of its moves. No inverses are added.

        Args:
            *moves: The names of the moves to keep. One text may hold several, between spaces.

        >>> PermutationPuzzle({"turn": (1, 2, 0), "swap": (1, 0, 2)}, "abc").using("turn' swap")
        <PermutationPuzzle of 3 pieces: turn' swap>
        """
        kept = {name: self.moves[name] for name in split_names(moves, self.moves)}
        return _declare(type(self), kept, self.goal.pieces, self.memory)  # type: ignore[no-any-return]

    def prepare(self, goal: "Arrangement | GoalPattern | None" = None) -> None:
        """Compile the default search and build its tables now, rather than as searches need them.

        Args:
            goal: The state or pattern that the tables lead to, if not the puzzle's own goal.

        >>> from nsearch import solve
        >>> ring = PermutationPuzzle({"turn": (1, 2, 3, 0), "swap": (1, 0, 2, 3)}, "abcd")
        >>> ring.prepare()
        >>> solve(ring.state("adbc")).stats.compiled
        True
        """
        if isinstance(goal, GoalPattern):
            goal(self.goal)  # This refuses a pattern of another puzzle.
            relabelling = goal.relabelling(self.goal)
        else:
            relabelling = _goal_of(self, goal or self.goal).relabelling
        if relabelling is not None and relabelling.goals.states:
            with Meter() as meter:
                Progress.of(relabelling.goals, self.memory).prepare(meter)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, PermutationPuzzle)
            and list(self.sources.items()) == list(other.sources.items())
            and self.goal.pieces == other.goal.pieces
        )

    def __hash__(self) -> int:
        return hash(self._goal_colours)

    def __reduce__(self) -> tuple[Any, ...]:
        return _declare, (type(self), self.moves, self.goal.pieces, self.memory)

    def __repr__(self) -> str:
        return f"<PermutationPuzzle of {self.group.size} pieces: {' '.join(self.moves)}>"


@frozen(repr=False)
class Arrangement:
    """A state of a `PermutationPuzzle`. Get one from the puzzle's `state` or `goal`.

    >>> PermutationPuzzle({"turn": (1, 2, 0)}, "abc").state("cab").pieces
    ('c', 'a', 'b')
    """

    puzzle: PermutationPuzzle = field(hash=False)
    colours: bytes

    @property
    def pieces(self) -> tuple[Any, ...]:
        """The piece in each cell."""
        return tuple(map(self.puzzle.labels.__getitem__, self.colours))

    def after(self, *moves: str) -> "Arrangement":
        """Return the state that some moves lead to.

        Args:
            *moves: Their names, in order. One text may hold several, between spaces.

        >>> PermutationPuzzle({"turn": (1, 2, 0), "swap": (1, 0, 2)}, "abc").goal.after("turn swap")
        Arrangement('cba')
        """
        colours, sources = self.colours, self.puzzle.sources
        for move in split_names(moves, sources):
            colours = sources[move].translate(padded(colours))
        return Arrangement(self.puzzle, colours)

    def using(self, *moves: str) -> "Arrangement":
        """Return this state in `puzzle.using(*moves)`, where only those moves can be made.

        Args:
            *moves: The names of the moves to keep. One text may hold several, between spaces.

        >>> from nsearch import solve
        >>> solve(PermutationPuzzle({"turn": (1, 2, 0)}, "abc").state("bca").using("turn")).moves
        ('turn', 'turn')
        """
        return Arrangement(self.puzzle.using(*moves), self.colours)

    # The rest is what searches ask of a state; see `nsearch.protocols`.

    @property
    def unit_moves(self) -> bool:
        return self.puzzle.group.has_inverses

    @property
    def default_algorithm(self) -> str:
        # For a search that the puzzle's own cannot stand in for. Like pieces make many routes meet.
        return "ida*" if self.puzzle.goal.relabelling.goals.are_distinct else "a*"

    def successors(self) -> Iterator[tuple[str, "Arrangement", int]]:
        puzzle, colours = self.puzzle, padded(self.colours)
        for move, sources in puzzle.sources.items():
            yield move, Arrangement(puzzle, sources.translate(colours)), 1

    def predecessors(self) -> Iterator[tuple[str, "Arrangement", int]]:
        puzzle, colours = self.puzzle, padded(self.colours)
        for move, targets in zip(puzzle.sources, puzzle.group.moves, strict=True):
            yield move, Arrangement(puzzle, targets[: len(self.colours)].translate(colours)), 1

    def default_goal(self) -> "Arrangement":
        return self.puzzle.goal

    def why_unreachable(self, goal: "Arrangement") -> str | None:
        return _goal_of(self.puzzle, goal).relabelling.why_unreachable(self.colours)

    def heuristic(self, goal: "Arrangement", name: str | None = None) -> Callable[[Any], float]:
        if name not in (None, PATTERNS):
            raise ValueError(unknown_name("heuristic", name, [PATTERNS]))
        from nsearch.puzzles.permutations.heuristic import PatternHeuristic  # It needs numpy.

        return PatternHeuristic(goal, goal.puzzle.memory)

    def compiled_form(self, task: Task) -> CompiledForm | None:
        return compiled_form(task)

    def rank(self) -> int:
        return numbering.rank(self.colours, self.puzzle.goal.relabelling, len(self.puzzle.labels))

    def rank_count(self) -> int:
        goal = self.puzzle.goal.relabelling
        return numbering.rank_count(self.colours, goal, len(self.puzzle.labels))

    @property
    def relabelling(self) -> Relabelling:
        return for_state(self.puzzle.group, self.colours)

    def with_colours(self, colours: bytes) -> "Arrangement":
        return Arrangement(self.puzzle, colours)

    def __repr__(self) -> str:
        pieces = self.pieces
        is_text = all(isinstance(piece, str) and len(piece) == 1 for piece in pieces)
        return f"Arrangement({''.join(pieces) if is_text else pieces!r})"


def _goal_of(puzzle: PermutationPuzzle, goal: object) -> Arrangement:
    if isinstance(goal, Arrangement) and goal.puzzle == puzzle:
        return goal
    raise TypeError(
        f"the goal must come from this puzzle's `state(...)` or `pattern(...)`, not be {goal!r}"
        + ", whose puzzle has other moves or pieces" * isinstance(goal, Arrangement)
    )


def _declare(cls: type[PermutationPuzzle], moves: Any, goal: Any, memory: int) -> Any:
    """A subclass may take other arguments, so this passes its `__init__` by."""
    puzzle = cls.__new__(cls)
    PermutationPuzzle.__init__(puzzle, moves, goal, inverses=False, memory=memory)
    return puzzle
