"""Times nsearch.testing: what a check adds to the heuristic's own calls, and whole checks."""

import numba
from harness import best_of, show, timed

from nsearch import Board
from nsearch.testing import check_heuristic, exact_distances

EIGHT = Board.goal("blank-last", (3, 3))
FIFTEEN = Board.goal("blank-last", (4, 4))
SIDE = 1_000


def manhattan_over(tiles):
    side = round(len(tiles) ** 0.5)
    total = 0
    for cell, tile in enumerate(tiles):
        if tile:
            total += abs(cell // side - (tile - 1) // side) + abs(cell % side - (tile - 1) % side)
    return total


def manhattan(board):
    return manhattan_over(board.tiles)


def grid_moves(cell):
    x, y = cell
    for to in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
        if 0 <= to[0] < SIDE and 0 <= to[1] < SIDE:
            yield to, to, 1.5


def overhead():
    boards = list(exact_distances(EIGHT))
    calls = []
    check_heuristic(lambda board: calls.append(None) or 0, EIGHT)
    (alone, _), (whole, _) = best_of(
        3, lambda: list(map(manhattan, boards)), lambda: check_heuristic(manhattan, EIGHT)
    )
    show(
        ["exhaustive", "states", "calls of h", "h alone, s", "check, s", "added, s", "target, s"],
        ["8-puzzle", f"{len(boards):,}", f"{len(calls):,}"]
        + [f"{seconds:.2f}" for seconds in (alone, whole, whole - alone, 0.5)],
    )


def whole_checks():
    compiled = numba.njit(manhattan_over)
    checks = {
        "15-puzzle, Python h (target 10 s)": lambda: check_heuristic(manhattan, FIFTEEN),
        "15-puzzle, pattern-database": lambda: check_heuristic("pattern-database", FIFTEEN),
        "8-puzzle, njit h": lambda: check_heuristic(compiled, EIGHT),
        "2x5, manhattan": lambda: check_heuristic("manhattan", shape=(2, 5)),
        "custom grid": lambda: check_heuristic(sum, (0, 0), successors=grid_moves),
    }
    for name in ("15-puzzle, Python h (target 10 s)", "8-puzzle, njit h"):
        checks[name]()  # Builds tables and compiles.
    rows = []
    for name, check in checks.items():
        seconds, report = timed(check)
        verdict = "proved" if report.proved else "passed" if report else "failed"
        rows.append([name, f"{report.states:,}", verdict, f"{seconds:.2f}"])
    show(["default check", "states", "result", "seconds"], *rows)


if __name__ == "__main__":
    overhead()
    whole_checks()
