"""`prepare`: pay now for what searches would otherwise earn as they go."""

from nsearch.compiled.kernels.loader import import_compiler
from nsearch.engine.switch import mark_loaded
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.heuristics import PATTERNS, named
from nsearch.puzzles.tiles.start_and_goal import read_goal
from nsearch.runtime.meter import Meter


def prepare(goal: object = None, *, shape: Shape | None = None) -> None:
    """Compile the tuned search, and build or load the strongest tables for a goal.

    `goal` is a board or a name. A name means a 4x4 board unless `shape` says otherwise.
    Raises `LimitReached` if there is not the memory to build the tables.
    """
    board: Board = read_goal(goal, shape)
    named(PATTERNS, board)  # Refuses a board too large for tables.
    with Meter() as meter:
        import_compiler(meter)
        from nsearch.puzzles.tiles.batched.explorer import explore
        from nsearch.puzzles.tiles.batched.setups import account, memory_needed
        from nsearch.puzzles.tiles.compiled_form import batched_key

        funds = account(board, PATTERNS)
        setup = funds.better or funds.setup
        meter.require_memory(memory_needed(setup, meter), "for these tables")
        funds.upgrade(meter)
        explore(setup, board.tiles, None, 0, 0, 0, meter=meter)
        mark_loaded(batched_key(board, PATTERNS))
