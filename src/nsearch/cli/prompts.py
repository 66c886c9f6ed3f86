"""Asks for the start and the goal on a terminal."""

import re
import sys
from collections.abc import Callable
from functools import partial

from nsearch import Board
from nsearch.puzzles.tiles import read_goal

_TILE = re.compile(r"\d{1,2}(?!\d)(?<!\d{3})|\d|\b[a-zA-Z]\b")  # In 283104765, each digit.
_ROWS = re.compile(r"/|]]|}}|\d,\d;")
_FEWEST_OF_A_BOARD = 8


def ask_for_start(shape: tuple[int, int] | None) -> Board:
    _say("Type a board on one line, or row by row and then an empty line. 0 is the blank.\n")
    return _ask("Start: ", partial(Board, shape=shape))


def ask_for_goal(shape: tuple[int, int]) -> Board:
    _say("The goal is a board, blank-last, blank-first or spiral. Enter gives blank-last.\n")
    return _ask("Goal:  ", lambda text: read_goal(text.strip() or None, shape))


def _ask(prompt: str, read: Callable[[str], Board]) -> Board:
    while True:
        try:
            return read(_typed(prompt))
        except ValueError as error:
            _say(f"{error}\n")


def _typed(prompt: str) -> str:
    text = _line(prompt)
    if _may_be_first_row(text):
        while (line := _line(" " * len(prompt))).strip():
            text += line
    return text


def _may_be_first_row(text: str) -> bool:
    is_open = sum(map(text.count, "[{(")) > sum(map(text.count, "]})"))
    return is_open or (0 < len(_TILE.findall(text)) < _FEWEST_OF_A_BOARD and not _ROWS.search(text))


def _line(prompt: str) -> str:
    _say(prompt)
    if line := sys.stdin.readline():
        return line
    raise KeyboardInterrupt  # Ctrl-D gives up, as Ctrl-C does.


def _say(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)
