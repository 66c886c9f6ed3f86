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

    Args:
        goal: A board, or the name of a goal. The default is "blank-last".
        shape: The rows and columns. Without it, a name means a 4x4 board.

    Raises:
        LimitReached: There is not the memory to build the tables.

    >>> from nsearch import solve
    >>> prepare("spiral", shape=(3, 3))
    >>> solve("521748360", "spiral").stats.compiled
    True
    """
    board: Board = read_goal(goal, shape)
    named(PATTERNS, board)  # Refuses a board too large for tables.
    with Meter() as meter:
        import_compiler(meter)
        from nsearch.puzzles.tiles.batched.setups import memory_needed, table_schedule
        from nsearch.puzzles.tiles.batched.view_choice import with_best_views
        from nsearch.puzzles.tiles.batched.worker import search_piece
        from nsearch.puzzles.tiles.compiled_form import batched_key

        schedule = table_schedule(board, PATTERNS)
        setup = [schedule.setup, *schedule.stronger][-1]
        meter.require_memory(memory_needed(setup, meter), "for these tables")
        schedule.upgrade(setup, meter)
        search_piece(setup, board.tiles, None, 0, 0, 0, meter=meter)
        if setup.has_catalogue:  # Choosing views, and searching with them, have code of their own.
            setup = with_best_views(setup, board.tiles[::-1], meter)
            search_piece(setup, board.tiles, None, 0, 0, 0, meter=meter)
        mark_loaded(batched_key(board, PATTERNS))
