"""The ways that moves are written."""

import re
import reprlib
from collections.abc import Iterable, Iterator
from itertools import groupby, repeat
from typing import TypeAlias, get_args

from nsearch.errors import unknown_name
from nsearch.puzzles.tiles.geometry import OPPOSITE, neighbours
from nsearch.puzzles.tiles.position import Position
from nsearch.results import Notation

Moves: TypeAlias = str | Iterable[str | int]

NOTATIONS: tuple[Notation, ...] = get_args(Notation)

_DIRECTIONS = {
    spelling: word[0].upper()
    for word, arrow in [("up", "↑"), ("left", "←"), ("right", "→"), ("down", "↓")]
    for spelling in (word, word[0], arrow)
}
_MOVE = re.compile(
    rf"(?P<direction>{'|'.join(_DIRECTIONS)})(?P<times>[1-9]\d?)?"
    r"|\b(?P<tile>\d{1,4})\b"
    r"""|->|[\s,;/()\[\]'"-]"""
    r"|(?P<other>\w+|.)"
)
_SUMMARY = re.compile(r"^\s*\d+ moves? \([^()]*\):?")  # What the command prints before them.


class WrongMoves(ValueError):
    """The moves can be read, but one is illegal or they miss the goal.

    >>> from nsearch.puzzles.tiles import verify
    >>> verify("123456708", "D")
    Traceback (most recent call last):
    nsearch.puzzles.tiles.notation.WrongMoves: move 1: the blank cannot go D on ...
    """


def spell(start: Position, moves: Moves, notation: Notation) -> str:
    """Write the blank's moves in a notation."""
    _check(notation)
    steps = list(_replay(start, _parse(moves)))
    if notation == "compact":
        runs = ((move, len(list(run))) for move, run in groupby(move for move, _ in steps))
        return "".join(f"{move}{times if times > 1 else ''}" for move, times in runs)
    if notation == "number":
        return " ".join(str(tile) for _, tile in steps)
    return " ".join(OPPOSITE[move] if notation == "tile" else move for move, _ in steps)


def blank_moves(start: Position, moves: Moves, notation: Notation) -> tuple[str, ...]:
    """Read moves that are written in a notation."""
    _check(notation)
    written: Iterable[str | int] = _parse(moves)
    if notation == "tile":
        written = (OPPOSITE[move] if isinstance(move, str) else move for move in written)
    return tuple(move for move, _ in _replay(start, written))


def _check(notation: str) -> None:
    if notation not in NOTATIONS:
        raise ValueError(unknown_name("notation", notation, NOTATIONS))


def _parse(moves: Moves) -> Iterator[str | int]:
    """Yield each move as a direction's letter or a tile's number."""
    text = moves if isinstance(moves, str) else " ".join(map(str, moves))
    for match in _MOVE.finditer(_SUMMARY.sub("", text.lower())):
        if match["direction"]:
            yield from repeat(_DIRECTIONS[match["direction"]], int(match["times"] or 1))
        elif match["tile"]:
            yield int(match["tile"])
        elif match["other"]:
            hint = "write U, D, L and R, or the numbers of tiles with spaces between"
            raise ValueError(f"{reprlib.repr(match['other'])} is not a move; {hint}")


def _replay(board: Position, moves: Iterable[str | int]) -> Iterator[tuple[str, int]]:
    """Yield the blank's direction and the tile that slides, for each move."""
    tiles, blank = list(board.tiles), board.blank
    exits = neighbours(board.shape)
    for number, move in enumerate(moves, start=1):
        for direction, cell in exits[blank].items():
            if move in (direction, tiles[cell]):
                yield direction, tiles[cell]
                tiles[blank], tiles[cell], blank = tiles[cell], tiles[blank], cell
                break
        else:
            raise _illegal(number, move, board.with_tiles(tuple(tiles)))


def _illegal(number: int, move: str | int, board: Position) -> WrongMoves:
    if isinstance(move, int):
        return WrongMoves(f"move {number}: tile {move} is not next to the blank on {board!r}")
    return WrongMoves(f"move {number}: the blank cannot go {move} on {board!r}")
