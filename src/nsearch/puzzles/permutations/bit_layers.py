"""`layers` in a few bits for each rank, however wide the layers are."""

from collections.abc import Iterator
from functools import partial

from nsearch.algorithms.list_layers import Layer
from nsearch.engine.switch import mark_loaded
from nsearch.engine.task import Task
from nsearch.puzzles.permutations.patterns.choosing import Pattern, whole_pattern
from nsearch.puzzles.permutations.position import Position, placed
from nsearch.runtime.meter import Meter

MOST_RANKS = 1 << 32
MOST_RANKS_OF_LIKE_PIECES = 1 << 30  # Few of these may be in use.
BITS = 3  # The states seen, this layer and the next.


def ranks_for(start: Position, meter: Meter) -> Pattern | None:
    """Return ranks for all that a state can reach, if there is room for their bits."""
    goals = start.relabelling.goals
    pattern = whole_pattern(goals)
    most = MOST_RANKS if goals.are_distinct else MOST_RANKS_OF_LIKE_PIECES
    if pattern is None or pattern.ranker.count > most:
        return None
    return pattern if meter.can_hold(pattern.ranker.count * BITS // 8) else None


def bit_layers(task: Task, pattern: Pattern) -> Iterator[Layer]:
    from nsearch.puzzles.permutations.patterns.ranked_layers import ranked_layers  # It needs numpy.

    start, meter = task.starts[0], task.meter
    group, unpack = start.puzzle.group, partial(_state_of, start, pattern)
    meter.compiled = True
    for depth, ranks in enumerate(ranked_layers(group, pattern, meter, None, backward=False)):
        mark_loaded(bit_layers)
        meter.stored, meter.lower_bound = meter.stored + len(ranks), partial(int, depth)
        yield Layer(depth, ranks, unpack)
        while meter.expanded < meter.stored:
            meter.expanded += meter.allow(meter.stored - meter.expanded)
            meter.generated = meter.expanded * len(group.moves)


def _state_of(start: Position, pattern: Pattern, rank: int) -> Position:
    cells = pattern.pieces
    pattern.ranker.unrank(rank, cells)
    return placed(start, bytes(pattern.pieces), bytes(cells))
