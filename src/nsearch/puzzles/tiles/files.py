"""Reads files that hold any number of boards."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import IO, Any, TypeAlias

from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.reader import find_starts, read_shape
from nsearch.puzzles.tiles.start_and_goal import Pair, read_pair

Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | Iterable[str]

MAX_FILE_BYTES = 100_000_000
MAX_LINE = 1_000_000


def read_boards(
    source: Source, shape: Shape | None = None, *, pairs: bool = False
) -> Iterator[Board | Pair | ValueError]:
    """Yield the boards in a file, lazily, in the form that `solve_many` takes.

    A start for which the file gives a goal is a `Pair`. A bad board is a `ValueError` in its
    place. A file that is too large or is not text raises `ValueError`.

    Args:
        source: A path, an open file or an iterable of lines.
        shape: The shape of every board. Only flat lists that make no square need it.
        pairs: Whether boards with no labels alternate between a start and its goal.

    >>> list(read_boards(["283104765", "1 2 3/4 5 7"]))
    [Board('2 8 3/1 0 4/7 6 5'), ValueError('line 2: tile 7 is too high ...')]
    >>> list(read_boards(["283104765", "123804765"], pairs=True))
    [Pair(start=Board('2 8 3/1 0 4/7 6 5'), goal=Board('1 2 3/8 0 4/7 6 5'))]
    """
    shape = None if shape is None else read_shape(shape)
    for entry in find_starts(_lines(source), pairs):
        try:
            entry = entry._replace(size=entry.size or shape) if shape and entry.goal else entry
            yield Pair(*read_pair(entry)) if entry.goal else Board(entry, shape)
        except ValueError as error:
            yield error.with_traceback(None)


def _lines(source: Any) -> Iterator[str]:
    import json  # Here, to keep it out of `import nsearch`.

    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            if os.path.getsize(source) > MAX_FILE_BYTES:
                raise ValueError(f"a file of boards is limited to {MAX_FILE_BYTES // 10**6} MB")
            source = stack.enter_context(open(source, "rb"))
        if isinstance(source, io.BufferedIOBase):
            # Tiles are ASCII, so bytes of an unknown encoding can only spoil a comment.
            data: Any = source
            if not hasattr(data, "peek"):
                data = io.BufferedReader(io.BytesIO(data.read()))
            encoding = json.detect_encoding(data.peek(4))
            source = text = io.TextIOWrapper(data, encoding, errors="replace")
            stack.callback(lambda: text.closed or text.detach())  # The caller's file stays open.
        if isinstance(source, io.TextIOBase):
            source = iter(partial(source.readline, MAX_LINE + 1), "")
        for number, line in enumerate(source, start=1):
            if line.count("\0") > 1:
                raise ValueError("this is not a text file; save a spreadsheet as CSV")
            if len(line) > MAX_LINE:
                raise ValueError(f"line {number}: a line is limited to {MAX_LINE:,} characters")
            yield line
