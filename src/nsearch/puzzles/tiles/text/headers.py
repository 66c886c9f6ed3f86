"""Tells the lines that describe boards (titles, sizes, counts) from the lines that hold tiles."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, TypeAlias

from nsearch.puzzles.tiles.text.cells import is_blank, quoted
from nsearch.puzzles.tiles.text.tokens import Fault, Gap, Lone, Prose, Row, Size, Token


class Number(NamedTuple):
    """A number above a board: its side, its place in the file, or how many boards there are."""

    line: int
    value: int


Part: TypeAlias = Row | Size | Number | Gap | Fault

_HEADING = re.compile(r"[:=]|^\W*\w+ \d+\W*$")
_LONGEST_COUNT = 7


def find_headers(tokens: Iterable[Token]) -> Iterator[Part]:
    return _without_lone_words(_without_titles(tokens))


def _without_titles(tokens: Iterable[Token]) -> Iterator[Row | Lone | Size | Gap | Fault]:
    """Skip prose, unless it stands right under tiles, where a board was probably meant."""
    under_tiles = 0
    for token in tokens:
        if not isinstance(token, Prose):
            yield token
        elif token.line == under_tiles and not _HEADING.search(token.text):
            yield Fault(token.line, f"{quoted(token.text)} is not a board")
            under_tiles += 1
        else:
            yield Gap()
        if isinstance(token, Row | Lone):
            under_tiles = token.line + 1


def _without_lone_words(tokens: Iterable[Row | Lone | Size | Gap | Fault]) -> Iterator[Part]:
    for _, group in groupby(tokens, key=lambda token: isinstance(token, Lone | Gap)):
        run: list[Lone | Gap] = []
        for token in group:
            if isinstance(token, Lone | Gap):
                run.append(token)
            else:
                yield token
        yield from _read_run(run)


def _read_run(run: list[Lone | Gap]) -> Iterator[Part]:
    """Read successive lone words as headers, as a column of tiles, or as compact rows."""
    lone = [token for token in run if isinstance(token, Lone)]
    words = [token.word for token in lone]
    if _is_column(words):
        yield from (Gap(), Row(lone[0].line, words), Gap())
        return
    only_headers = len(words) <= 2 and all(map(_is_count, words)) and not _is_board(words)
    for token in run:
        if isinstance(token, Gap):
            yield token
        elif _is_count(token.word) and (only_headers or _stands_out(token, lone)):
            yield Number(token.line, int(token.word))
        else:
            yield Row(token.line, list(token.word))


def _is_column(words: list[str]) -> bool:
    too_many_for_headers = len(words) > 2 or (len(words) == 2 and any(map(is_blank, words)))
    return too_many_for_headers and max(map(len, words)) <= 2 and min(map(len, words[1:])) == 1


def _is_board(words: list[str]) -> bool:
    """Tell whether one or two compact rows of digits make a board."""
    digits = "".join(sorted("".join(words)))
    is_permutation = digits in "0123456789"[: len(digits) + 1]
    return len(digits) >= 4 and is_permutation and len(words[0]) == len(words[-1])


def _is_count(word: str) -> bool:
    return word.isdecimal() and len(word) <= _LONGEST_COUNT


def _stands_out(token: Lone, lone: list[Lone]) -> bool:
    """Tell a header from the compact rows that follow it."""
    if len(token.word) == 1:
        return True
    return token is lone[0] and len(lone) > 3 and len(token.word) != len(lone[-1].word)
