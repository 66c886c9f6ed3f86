"""Self-contained SVG. Animation is SMIL, which needs no script and plays inside `<img>`."""

from collections.abc import Iterable, Sequence
from html import unescape
from itertools import pairwise
from typing import Any, TypeAlias

from nsearch.drawing.text import escaped_lines
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import BLANK, neighbours
from nsearch.results import Solution

CELL, GAP, MARGIN = 56, 4, 8
LINE, CHARACTER = 20, 9.7  # Of 16-pixel monospaced text.
CAPTION = 30
FRAME, TILE, INK = "#26344a", "#f3e3c3", "#1b2433"

MOST_MOVES = 10_000
PAUSE = 3  # At each end of the loop, in moves.
SLIDE = 0.7  # The part of a move's time in which its tile is moving.

Keyframes: TypeAlias = list[tuple[float, str]]


class Timeline:
    """Times in a looping animation, counted in moves from the first."""

    def __init__(self, moves: int, seconds_per_move: float) -> None:
        self.moves = moves
        self._length = moves + 2 * PAUSE
        self._seconds = self._length * seconds_per_move

    def slide(self, keyframes: Keyframes) -> str:
        held = [(-PAUSE, keyframes[0][1]), *keyframes, (self.moves + PAUSE, keyframes[-1][1])]
        return f'<animateTransform attributeName="transform" type="translate" {self._keys(held)}/>'

    def frame(self, step: int, content: str) -> str:
        """Show the content only between one move and the next."""
        keyframes: Keyframes = [(-PAUSE, "hidden" if step else "visible")]
        if step:
            keyframes.append((step - 1, "visible"))
        if step < self.moves:
            keyframes.append((step, "hidden"))
        change = (
            f'<animate attributeName="visibility" calcMode="discrete" {self._keys(keyframes)}/>'
        )
        return f'<g visibility="{keyframes[0][1]}">{change}{content}</g>'

    def _keys(self, keyframes: Keyframes) -> str:
        times = ";".join(f"{(time + PAUSE) / self._length:.6g}" for time, _ in keyframes)
        values = ";".join(value for _, value in keyframes)
        loop = f'dur="{self._seconds:g}s" repeatCount="indefinite"'
        return f'{loop} keyTimes="{times}" values="{values}"'


def board_svg(board: object) -> str:
    """Draw a board, given in any form that `Board` reads."""
    board = Board(board)
    return _picture(*_board_size(board), repr(board), _tiles(board, {}))


def solution_svg(solution: Solution[Any, Any], seconds_per_move: float = 0.4) -> str:
    """Draw a solution as a loop: tiles slide, and any other state is shown as its text."""
    if len(solution.moves) > MOST_MOVES:
        raise ValueError(f"a picture is limited to {MOST_MOVES:,} moves")
    if not seconds_per_move > 0:
        raise ValueError(f"seconds_per_move must be more than 0, not {seconds_per_move!r}")
    timeline = Timeline(len(solution.moves), seconds_per_move)
    if _slides_tiles(solution):
        width, height, body = _sliding(solution.start, solution.moves, timeline)
    else:
        width, height, body = _flipping(solution.states, timeline)
    captions = _captions(solution.moves)
    width = max(width, _text_width(captions))
    body += [
        timeline.frame(step, _text(caption, height + CAPTION - 2 * MARGIN))
        for step, caption in enumerate(captions)
    ]
    return _picture(width, height + CAPTION, f"A solution of {timeline.moves} moves", body)


def _slides_tiles(solution: Solution[Any, Any]) -> bool:
    """Tell whether boards moved by their own rules, since a caller may supply others."""
    return isinstance(solution.start, Board) and all(
        (move, after, 1) in before.successors()
        for move, (before, after) in zip(solution.moves, pairwise(solution.states), strict=True)
    )


def _sliding(board: Board, moves: Sequence[str], timeline: Timeline) -> tuple[int, int, list[str]]:
    keyframes: dict[int, Keyframes] = {}
    now = board
    for time, move in enumerate(moves):
        blank = now.blank
        cell = neighbours(now.shape)[blank][move]
        slide = [(time, _corner(board, cell)), (time + SLIDE, _corner(board, blank))]
        keyframes.setdefault(now.tiles[cell], []).extend(slide)
        now = now.after(move)
    animations = {tile: timeline.slide(frames) for tile, frames in keyframes.items()}
    return *_board_size(board), _tiles(board, animations)


def _flipping(states: Sequence[Any], timeline: Timeline) -> tuple[int, int, list[str]]:
    pages = [escaped_lines(state) for state in states]
    frames = [
        timeline.frame(
            step, "".join(_text(line, MARGIN + LINE * n) for n, line in enumerate(page, 1))
        )
        for step, page in enumerate(pages)
    ]
    return max(map(_text_width, pages)), LINE * max(map(len, pages)) + 3 * MARGIN, frames


def _captions(moves: Sequence[Any]) -> list[str]:
    names = ["start", *(" ".join(escaped_lines(move)) for move in moves)]
    return [f"{step}/{len(moves)} {name}" for step, name in enumerate(names)]


def _tiles(board: Board, animations: dict[int, str]) -> list[str]:
    side = CELL - GAP
    size = 26 if len(board.tiles) <= 100 else 18
    tiles = [
        f'<g transform="translate({_corner(board, cell)})">{animations.get(tile, "")}'
        f'<rect width="{side}" height="{side}" rx="6" fill="{TILE}"/>'
        f'<text x="{side // 2}" y="{side // 2}" dy=".35em">{tile}</text></g>'
        for cell, tile in enumerate(board.tiles)
        if tile != BLANK
    ]
    style = f'font-family="sans-serif" font-size="{size}" font-weight="bold" text-anchor="middle"'
    return [f'<g {style} fill="{INK}">', *tiles, "</g>"]


def _corner(board: Board, cell: int) -> str:
    row, column = divmod(cell, board.shape[1])
    return f"{MARGIN + column * CELL} {MARGIN + row * CELL}"


def _board_size(board: Board) -> tuple[int, int]:
    rows, columns = board.shape
    return columns * CELL - GAP + 2 * MARGIN, rows * CELL - GAP + 2 * MARGIN


def _text(escaped: str, baseline: int) -> str:
    return f'<text x="{MARGIN + GAP}" y="{baseline}" xml:space="preserve">{escaped}</text>'


def _text_width(escaped: Iterable[str]) -> int:
    return round(CHARACTER * max(len(unescape(line)) for line in escaped)) + 2 * (MARGIN + GAP)


def _picture(width: int, height: int, title: str, body: Iterable[str]) -> str:
    size = f'width="{width}" height="{height}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" '
        f'role="img" font-family="monospace" font-size="16" fill="{TILE}">'
    )
    backdrop = f'<rect {size} rx="10" fill="{FRAME}"/>'
    return "\n".join(
        [head, f"<title>{escaped_lines(title)[0]}</title>", backdrop, *body, "</svg>\n"]
    )
