"""A solution as a looping animation."""

from collections.abc import Iterable, Sequence
from html import unescape
from typing import Any, Protocol, TypeAlias, runtime_checkable

from nsearch.svg.canvas import GAP, MARGIN, picture
from nsearch.svg.text import escaped_lines
from nsearch.svg.timeline import Timeline

LINE, CHARACTER = 20, 9.7  # Of 16-pixel monospaced text.
CAPTION = 30
MOST_MOVES = 10_000

Scene: TypeAlias = tuple[int, int, list[str]]
"""A width, a height and the elements to draw."""


class Route(Protocol):
    """A `Solution` is one."""

    @property
    def start(self) -> Any: ...

    @property
    def moves(self) -> Sequence[Any]: ...

    @property
    def states(self) -> Sequence[Any]: ...


@runtime_checkable
class Animated(Protocol):
    """A state that can draw the routes that start from it."""

    def _animation_(self, route: Route, timeline: Timeline) -> Scene | None: ...


def solution_svg(solution: Route, seconds_per_move: float = 0.4) -> str:
    """Draw a solution as a loop: tiles slide, and any other state is shown as its text.

    Args:
        solution: What `solve` returned.
        seconds_per_move: How long each move is shown.

    >>> from nsearch import solve
    >>> "A solution of 2 moves" in solution_svg(solve("123405786"))
    True
    """
    if len(solution.moves) > MOST_MOVES:
        raise ValueError(f"a picture is limited to {MOST_MOVES:,} moves")
    if not seconds_per_move > 0:
        raise ValueError(f"seconds_per_move must be more than 0, not {seconds_per_move!r}")
    timeline = Timeline(len(solution.moves), seconds_per_move)
    start = solution.start
    scene = start._animation_(solution, timeline) if isinstance(start, Animated) else None
    width, height, body = scene or _flipping(solution.states, timeline)
    captions = _captions(solution.moves)
    width = max(width, _text_width(captions))
    body += timeline.frames([_text(caption, height + CAPTION - 2 * MARGIN) for caption in captions])
    return picture(width, height + CAPTION, f"A solution of {timeline.moves} moves", body)


def _flipping(states: Sequence[object], timeline: Timeline) -> Scene:
    pages = [escaped_lines(state) for state in states]
    frames = timeline.frames(
        [
            "".join(_text(line, MARGIN + LINE * n) for n, line in enumerate(page, 1))
            for page in pages
        ]
    )
    return max(map(_text_width, pages)), LINE * max(map(len, pages)) + 3 * MARGIN, frames


def _captions(moves: Sequence[object]) -> list[str]:
    texts = list(map(str, moves))
    escaped = {text: " ".join(escaped_lines(text)) for text in set(texts)}  # Moves recur.
    names = ["start", *map(escaped.get, texts)]
    return [f"{step}/{len(moves)} {name}" for step, name in enumerate(names)]


def _text(escaped: str, baseline: int) -> str:
    return f'<text x="{MARGIN + GAP}" y="{baseline}" xml:space="preserve">{escaped}</text>'


def _text_width(escaped: Iterable[str]) -> int:
    return round(CHARACTER * max(map(len, map(unescape, escaped)))) + 2 * (MARGIN + GAP)
