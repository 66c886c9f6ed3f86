"""Boards as SVG."""

from nsearch.puzzles.tiles.geometry import BLANK, neighbours
from nsearch.puzzles.tiles.position import Position
from nsearch.svg.canvas import GAP, INK, LIGHT, MARGIN, picture
from nsearch.svg.routes import Route, Scene
from nsearch.svg.timeline import Keyframes, Timeline

CELL = 56
SLIDE = 0.7  # The part of a move's time in which its tile is moving.


def still(board: Position) -> str:
    return picture(*_board_size(board), repr(board), _tiles(board, {}))


def sliding(route: Route, timeline: Timeline) -> Scene | None:
    """Return None unless the boards moved by their own rules, since a caller may supply others."""
    start = route.start
    tiles, blank, exits = list(start.tiles), start.blank, neighbours(start.shape)
    corners = [_corner(start, cell) for cell in range(len(tiles))]
    keyframes: dict[int, Keyframes] = {}
    for time, (move, after) in enumerate(zip(route.moves, route.states[1:], strict=True)):
        if not isinstance(move, str) or (cell := exits[blank].get(move)) is None:
            return None
        slide = (time, corners[cell]), (time + SLIDE, corners[blank])
        keyframes.setdefault(tiles[cell], []).extend(slide)
        tiles[blank], tiles[cell], blank = tiles[cell], BLANK, cell
        if after != start.with_tiles(tuple(tiles)):
            return None
    animations = {tile: timeline.slide(frames) for tile, frames in keyframes.items()}
    return *_board_size(start), _tiles(start, animations)


def _tiles(board: Position, animations: dict[int, str]) -> list[str]:
    side = CELL - GAP
    size = 26 if len(board.tiles) <= 100 else 18
    tiles = [
        f'<g transform="translate({_corner(board, cell)})">{animations.get(tile, "")}'
        f'<rect width="{side}" height="{side}" rx="6" fill="{LIGHT}"/>'
        f'<text x="{side // 2}" y="{side // 2}" dy=".35em">{tile}</text></g>'
        for cell, tile in enumerate(board.tiles)
        if tile != BLANK
    ]
    style = f'font-family="sans-serif" font-size="{size}" font-weight="bold" text-anchor="middle"'
    return [f'<g {style} fill="{INK}">', *tiles, "</g>"]


def _corner(board: Position, cell: int) -> str:
    row, column = divmod(cell, board.shape[1])
    return f"{MARGIN + column * CELL} {MARGIN + row * CELL}"


def _board_size(board: Position) -> tuple[int, int]:
    rows, columns = board.shape
    return columns * CELL - GAP + 2 * MARGIN, rows * CELL - GAP + 2 * MARGIN
