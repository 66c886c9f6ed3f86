"""Makes rows of cells from statements, and drops what only decorates them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, TypeAlias

from nsearch.puzzles.tiles.geometry import MAX_SIDE, Shape
from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reading.cells import count_faults, is_cell, quoted
from nsearch.puzzles.tiles.reading.comments import without_comment
from nsearch.puzzles.tiles.reading.entries import Entry, Fault, Field, Role, role_of, role_of_title
from nsearch.puzzles.tiles.reading.records import Records
from nsearch.puzzles.tiles.reading.rows import (
    BRACKET,
    WHOLE_BOARD,
    WORD,
    cells_in,
    is_nearly_board,
    plain,
    split_rows,
)
from nsearch.puzzles.tiles.reading.statements import Statement, open_brackets


class Row(NamedTuple):
    """Cells on one line. `numbers` is what the line says if it is really a size or a count."""

    line: int
    cells: list[str]
    numbers: tuple[int, ...] = ()


class Heading(NamedTuple):
    """Says something of the board that follows, and so ends the one before."""

    line: int
    role: Role = None
    size: Shape | None = None


GAP = None  # An empty line, a title or the edge of a literal: a place where a board may end.

Token: TypeAlias = Row | Heading | Entry | None

_BARE_ROW = re.compile(r" *[0-9]{1,2}(?:(?: +[0-9]+){2,}|(?:,[0-9]{1,3}){2,}) *")  # Most lines.
_LABEL = re.compile(
    r"[^=\n]*=|[^:\n]*:|\s*\d+\)|\s*-(?= \[)|\s*(?:start|goal|target)[ ,;\t](?=\d+.\d)"
)
_NOT_A_LABEL = re.compile(r"\d\W+\d{1,4}\W+\d|\d{9}|dtype=|shape=")
_SECOND_LABEL = re.compile(r"(?<=[\d\])}_]),?\s+(?=(?:goal|target)[a-z _]*[:=])")
_HEADING = re.compile(r"[:=]|^\W*\w+ \d+\W*$")
_PYTHON = re.compile(
    r"\b(?:np|numpy)\.\w+\((\d+)\)"  # np.int64(7), whose number is kept
    r"|(?:,\s*)?\bdtype=[\w.]+"
    r"|\b[a-z][\w.]{0,30}(?=\()"  # The name of a call.
)
# The end of `.reshape(2, 3)`, of `shape=(2, 3))`, or of a board's repr, once its quotes are spaces.
_SHAPE_ARGUMENT = re.compile(r"(?:\.reshape\(\(?|shape=\(|(?<= , )\()(\d\d?), ?(\d\d?)\)+\s*$")
_END_OF_NESTED = re.compile(r"(?<=[)\]}])[\s,]*+[)\]}]")
_ONE_NESTED_ROW = re.compile(r"[\s(]*\[\s*\[[^][]*\][\s,]*\][\s,;)]*")
_COUNT = re.compile(r"[\s,;]*(\d{1,7})[\s,;]*")
_SIZE = re.compile(r"[\s,;]*([1-9]\d?)(?: ?x ?|[\s,;]+)([1-9]\d?)[\s,;]*")
# 3x3 and 2x10 can only be sizes. 2x3 may be a row with x for the blank, which `layout` finds out.
_PLAIN_SIZE = re.compile(r"(?=(\d\d?) ?x ?\1$|\d\dx|\dx\d\d)(?P<rows>\d\d?) ?x ?(?P<columns>\d\d?)")
_TILE_AND_BLANK = re.compile(r" *(?:\d+ *[,;\t]|[,;\t] *\d+) *")
_LETTERS = re.compile(r"[^\W\d_]{2}|\b([a-z])\d\W+\1\d\b")  # Or column names, such as c1,c2.
_TWO_ROWS = re.compile(r"[^1-9]+|[\da-f]*.?[\da-f]*")  # Letters, or digits and a blank.
_ALPHANUMERIC = re.compile(r"[^\W_]")


def tokenize(statements: Iterable[Statement], pairs: bool) -> Iterator[Token]:
    records = Records(pairs)
    under_tiles = False
    for (line, text, after_gap), neighbours in _with_neighbours(statements):
        if after_gap:
            under_tiles = False
            yield GAP
        if _BARE_ROW.fullmatch(text) and not records.in_table:
            under_tiles = True
            yield Row(line, text.replace(",", " ").split())
            continue
        if (entries := records.read(line, text)) is not None:
            tokens: list[Token] = [GAP, *entries]
        else:
            parts = _SECOND_LABEL.split(plain(text))
            tokens = [
                token for part in parts for token in _tokens(line, part, neighbours, under_tiles)
            ]
        yield from tokens
        under_tiles = entries is None and any(isinstance(token, Row | Entry) for token in tokens)


def _with_neighbours(statements: Iterable[Statement]) -> Iterator[tuple[Statement, list[str]]]:
    before, current = None, None
    for after in chain(statements, [None]):
        if current:
            yield current, [each.text for each in (before, after) if each]
        before, current = current, after


def _tokens(line: int, whole: str, neighbours: list[str], under_tiles: bool) -> Iterator[Token]:
    text = "\n".join(without_comment(part, neighbours) for part in whole.split("\n"))
    if not text.strip():  # A line of comment is not even a gap.
        if role := role_of_title(whole):
            yield Heading(line, role)
        return
    found = _LABEL.match(text)
    label = found[0] if found and not _NOT_A_LABEL.search(found[0]) else ""
    body = text[len(label) :]
    if "(" in body:
        if size := _SHAPE_ARGUMENT.search(body):
            yield Heading(line, size=(int(size[1]), int(size[2])))
            body = body[: size.start()] + ")" * open_brackets(body[: size.start()])
        body = _PYTHON.sub(r"\1", body)
    if not body.strip() or not _is_prose(body, label, neighbours):
        if role := role_of(label) if label else None:
            yield Heading(line, role)
        yield from _tile_tokens(line, body, neighbours)
    elif role := role_of_title(label or text):
        is_name = label and role == "goal"
        yield Entry(Field(line, body.strip(" ,;.")), role) if is_name else Heading(line, role)
    elif text.strip() in GOALS and role_of_title(plain("".join(neighbours[:1]))) == "goal":
        yield Entry(Field(line, text), "goal")
    elif under_tiles and not _HEADING.search(text):
        yield Entry(Fault(line, f"{quoted(text.strip())} is not a board"))
    else:
        yield GAP


def _tile_tokens(line: int, text: str, neighbours: list[str]) -> Iterable[Token]:
    if size := _PLAIN_SIZE.fullmatch(text.strip(" \t,;")):
        return [Heading(line, size=(int(size["rows"]), int(size["columns"])))]
    if BRACKET.search(text) or "\n" in text:
        return _literal_tokens(line, text)
    if _ALPHANUMERIC.search(text) or text.strip() in ("_", "*", "#", "."):
        return _row_tokens(_line_rows(line, text, neighbours))
    return [] if WORD.search(text) else [GAP]  # A rule, such as +---+---+, is no gap.


def _is_prose(body: str, label: str, neighbours: list[str]) -> bool:
    """Tell whether what follows the label is words rather than tiles."""
    if not _LETTERS.search(label + body):
        return False
    words, cells = WORD.findall(body.replace("#div/0!", "#")), cells_in(body)
    if is_nearly_board(cells, WHOLE_BOARD if count_faults(cells) else 4):
        return False
    if len(words) < 2:
        return not (words and _has_twin(words[0], neighbours))
    tiles = sum(map(is_cell, words))
    return tiles < len(words) and (2 * tiles <= len(words) or not any(map(str.isdigit, body)))


def _has_twin(word: str, neighbours: list[str]) -> bool:
    """Tell whether a word and the line beside it look like rows with one character a tile."""
    rows = (
        WORD.findall(without_comment(plain(line), [word]).rpartition(":")[2]) for line in neighbours
    )
    twins = (row[0] for row in rows if len(row) == 1 and len(row[0]) == len(word) <= 5)
    return any(
        _TWO_ROWS.fullmatch(twin + word) and len({*twin, *word}) >= 2 * len(word) - word.isdecimal()
        for twin in twins
    )


def _line_rows(line: int, text: str, neighbours: list[str]) -> list[Row]:
    """Split a line, and note what it says if it may be a count or a size."""
    rows = split_rows(text)
    if (count := _COUNT.fullmatch(text)) and not _TILE_AND_BLANK.fullmatch(text):
        word = count[1]
        if len(word) < 3:
            return [Row(line, [word], (int(word),))]
        if not _has_twin(word, neighbours) and (len(word) < 4 or count_faults(word)):
            return [Row(line, list(word), (int(word),))]
    if (size := _SIZE.fullmatch(text)) and max(sides := tuple(map(int, size.groups()))) <= MAX_SIDE:
        return [Row(line, rows[0], sides)]
    return [Row(line, cells) for cells in rows]


def _literal_tokens(line: int, text: str) -> Iterator[Token]:
    """Read a literal of Python, C, JSON or numpy, where brackets are one more way to part rows."""
    if open_brackets(text) > 0:
        yield Entry(Fault(line, "a bracket is never closed; is the board cut short?"))
        return
    if not BRACKET.search(text):
        text = text.replace("\n", "\n/")
    elif "\n" not in text and "[[" not in text:
        text = re.sub(r"\] ?\[", "|", text)  # A drawn row, [1][2][ ].
    for board in _END_OF_NESTED.split(text):
        rows = []
        for piece in BRACKET.split(board):
            start = line + piece[: len(piece) - len(piece.lstrip())].count("\n")
            rows += [Row(start, row) for row in split_rows(piece.replace("\n", " "))]
            line += piece.count("\n")
        if len(rows) == 1 and _ONE_NESTED_ROW.fullmatch(text):
            yield Heading(line, size=(1, len(rows[0].cells)))
        yield from _row_tokens(rows)


def _row_tokens(rows: list[Row]) -> list[Token]:
    """Mark off rows that were written together, on one line or in one literal."""
    if len(rows) < 2:
        return list(rows)
    if all(len(row.cells) == 1 for row in rows):
        column = Row(rows[0].line, [row.cells[0] for row in rows])
        return [Heading(column.line, size=(len(rows), 1)), column]
    return [GAP, *rows, GAP]
