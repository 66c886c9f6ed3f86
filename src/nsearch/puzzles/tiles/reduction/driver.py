"""Runs the beam in slices, within the limits, and checks the moves that it hands over."""

from functools import partial
from sys import maxsize

from nsearch.compiled.kernels.loader import load
from nsearch.engine.numbers import ratio_of
from nsearch.engine.task import Events, Pausing, Task
from nsearch.puzzles.tiles.geometry import MOVES, OPPOSITE, neighbours
from nsearch.puzzles.tiles.heuristics import named
from nsearch.puzzles.tiles.position import Position
from nsearch.puzzles.tiles.reduction.beam import BoardBeam, advance
from nsearch.puzzles.tiles.reduction.distances import StageDistances
from nsearch.puzzles.tiles.reduction.stages import PLANS, Plan, stages
from nsearch.results import Solution
from nsearch.runtime.memory import format_bytes
from nsearch.runtime.meter import Meter

LAYER_CELLS = 400_000  # The cells of all the boards in a layer, at an effort of 1,
MOST_WIDTH = 4000  # unless that makes more boards than this.
MOST_MOVES = 2400  # Plans are tried for as long as their solutions should add up to fewer.
SLICE = 50_000  # Expansions.


def reduce_board(task: Task, effort: float) -> Events:
    """Which plan suits a board is a matter of luck, so several narrow beams beat one wide one."""
    meter, start, goal = task.meter, task.starts[0], task.problem.goal
    bound = named("linear-conflict", goal)(start)
    task.prove(bound)
    width = max(1, round(min(effort * min(MOST_WIDTH, LAYER_CELLS / len(goal.tiles)), maxsize)))
    found = []
    for plan in PLANS:
        found.append((yield from _follow(task, plan, width)))
        moves = min(found, key=len)
        if len(moves) == bound or sum(map(len, found)) + len(moves) > MOST_MOVES:
            break
    _replay(start, moves, goal)
    ratio = ratio_of(len(moves), bound)
    task.report("goal", goal, len(moves))
    yield Solution(len(moves), tuple(moves), task.guarantee(ratio), ratio, meter.stats(), start)


def _follow(task: Task, plan: Plan, width: int) -> Pausing[list[str]]:
    meter, start, goal = task.meter, task.starts[0], task.problem.goal
    if plan.is_backward:
        start, goal = goal, start
    beam = yield from task.within_limits(partial(_new_beam, start, goal, plan, width, meter))
    [kernel] = yield from task.within_limits(partial(load, meter, (advance, beam, 0)))
    meter.compiled, moves = True, list[str]()
    while not beam.is_solved:
        budget = yield from task.within_limits(partial(meter.allow, SLICE))
        meter.expanded += kernel(beam, budget)
        meter.generated += beam.generated
        meter.stored = max(meter.stored, beam.size)
        moves += [MOVES[move] for move in beam.final[: beam.final_count]]
        yield None
    return [OPPOSITE[move] for move in reversed(moves)] if plan.is_backward else moves


def _new_beam(start: Position, goal: Position, plan: Plan, width: int, meter: Meter) -> BoardBeam:
    cells = len(goal.tiles)
    size = BoardBeam.bytes_needed(cells, width) + StageDistances.bytes_needed(cells)
    if not meter.can_hold(size):
        raise meter.out_of_memory(f"lacked the {format_bytes(size)} of memory that it needs")
    home_of = {tile: cell for cell, tile in enumerate(goal.tiles)}
    homes = tuple(home_of[tile] for tile in start.tiles)
    distances = StageDistances.of(list(stages(goal.shape, goal.blank, plan)), goal.shape)
    return BoardBeam.of(homes, start.blank, goal.shape, distances, width)


def _replay(start: Position, moves: list[str], goal: Position) -> None:
    """It makes no board for each move, which would take longer than the search."""
    tiles, blank, exits = list(start.tiles), start.blank, neighbours(start.shape)
    for move in moves:
        to = exits[blank][move]
        tiles[blank], tiles[to], blank = tiles[to], tiles[blank], to
    if tuple(tiles) != goal.tiles:
        raise AssertionError("the moves found do not lead to the goal")
