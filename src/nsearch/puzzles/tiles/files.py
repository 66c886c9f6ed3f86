"""Reads files that hold any number of boards."""

import io
import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any, TypeAlias

from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.reader import read_shape
from nsearch.puzzles.tiles.text.text import read_lines

Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | Iterable[str]

MAX_FILE_BYTES = 100_000_000
MAX_LINE = 1_000_000


def read_boards(source: Source, shape: Shape | None = None) -> Iterator[Board | ValueError]:
    """Yield the boards in a file, lazily; a bad board is a `ValueError` in its place.

    `source` is a path, an open file or an iterable of lines. `shape` is the shape of every board,
    and is needed only for flat lists that make no square. A file that is too large or is not text
    raises `ValueError`.

    >>> list(read_boards(["283104765", "1 2 3/4 5 5"]))
    [Board('2 8 3/1 0 4/7 6 5'), ValueError('line 2: tile 5 is repeated, and the blank is missing')]
    """
    shape = None if shape is None else read_shape(shape)
    for reading in read_lines(_checked(_lines(source)), shape):
        if isinstance(reading, ValueError):
            yield reading
        else:
            tiles, found = reading  # Already checked, as `Board(...)` would do again.
            yield Board.goal("blank-last", found).with_tiles(tiles)


def _lines(source: Any) -> Iterator[str]:
    if isinstance(source, str | os.PathLike):
        if os.path.getsize(source) > MAX_FILE_BYTES:
            raise ValueError(f"a file of boards is limited to {MAX_FILE_BYTES // 10**6} MB")
        with open(source, "rb") as file:
            yield from _lines(file)
    elif isinstance(source, io.BufferedIOBase):
        yield from _decoded(source)
    elif isinstance(source, io.TextIOBase):
        yield from iter(partial(source.readline, MAX_LINE + 1), "")
    else:
        yield from source


def _decoded(file: Any) -> Iterator[str]:
    import json  # Here, to keep it out of `import nsearch`.

    buffered = file if hasattr(file, "peek") else io.BufferedReader(io.BytesIO(file.read()))
    # Tiles are ASCII, so bytes of an unknown encoding can only spoil a comment.
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), errors="replace")
    try:
        yield from _lines(text)
    finally:
        if not text.closed:
            text.detach()  # The caller's file stays open.


def _checked(lines: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(lines, start=1):
        if "\0" in line:
            raise ValueError("this is not a text file; save a spreadsheet as CSV")
        if len(line) > MAX_LINE:
            raise ValueError(f"line {number}: a line is limited to {MAX_LINE:,} characters")
        yield line
