"""Makes rows of cells from statements, and drops what only decorates them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple, TypeAlias

from nsearch.puzzles.tiles.geometry import MAX_SIDE, Shape
from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reading.cells import count_faults, is_cell, quoted
from nsearch.puzzles.tiles.reading.comments import is_beside_a_row, without_comment
from nsearch.puzzles.tiles.reading.entries import Entry, Fault, Field, Row
from nsearch.puzzles.tiles.reading.records import Records
from nsearch.puzzles.tiles.reading.roles import END, Role, named_role, remarked_role, role_of
from nsearch.puzzles.tiles.reading.rows import (
    BRACKET,
    WHOLE_BOARD,
    WORD,
    cells_in,
    is_compact_board,
    is_nearly_board,
    plain,
    split_rows,
)
from nsearch.puzzles.tiles.reading.statements import Statement, open_brackets


class Heading(NamedTuple):
    """A place where a board may end, with what is said there of the next."""

    line: int = 0
    role: Role = None
    size: Shape | None = None


GAP = Heading()  # An empty line, a title or the edge of a literal.

Token: TypeAlias = Row | Heading | Entry

_BARE_ROW = re.compile(r" *[0-9]{1,2}(?:(?: +[0-9]{1,4}){2,}|(?:,[0-9]{1,3}){2,}) *")  # Most lines.
_LABEL = re.compile(
    r"[^=\n]*=|[^:\n]*:|\s*\d+\)|\s*-(?= \[)|\s*(?:start|goal|target)[ ,;\t](?=\d+.\d)"
)
_NOT_A_LABEL = re.compile(r"\d\W+\d{1,4}\W+\d|\d{9}|dtype=|shape=")
_SECOND_LABEL = re.compile(rf"(?<=[\d\])}}_])[\s,;|]+(?=(?:{END})[a-z _]*[:=])")
_BOARD_LABEL = re.compile(r"\d|board|puzzle|grid|tiles|state")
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
_NUMBERS = re.compile(r"[\s,;]*(?:(\d{1,7})|([1-9]\d?)(?: ?x ?|[\s,;]+)([1-9]\d?))[\s,;]*")
_LETTERS = re.compile(r"[^\W\d_]{2}|\b([a-z])\d\W+\1\d\b")  # Or column names, such as c1,c2.
_NO_GOAL = "no board or name follows the label"
_END_OF_TEXT = Statement(0, "", False)
_ALPHANUMERIC = re.compile(r"[^\W_]")


def tokenize(statements: Iterable[Statement], pairs: bool) -> Iterator[Row | Entry]:
    """Yield the rows and the records, each with what the headings above it say."""
    above = None
    for token in _all_tokens(statements, pairs):
        if above and above.role == "goal" and token.role == "start":
            yield Entry(Fault(above.line, _NO_GOAL), "goal")
        if isinstance(token, Heading):
            line, role, size = above or GAP
            above = Heading(token.line or line, token.role or role, token.size or size)
            continue
        if above and isinstance(token, Row):
            token = Row(
                token.line, token.cells, token.numbers, True, above.role or token.role, above.size
            )
        elif above and above.role:
            token = token._replace(role=token.role or above.role)
        above = None
        yield token
    if above and above.role == "goal":
        yield Entry(Fault(above.line, _NO_GOAL), "goal")


def _all_tokens(statements: Iterable[Statement], pairs: bool) -> Iterator[Token]:
    records = Records(pairs)
    under_tiles, before = False, ""
    for statement, following in pairwise(chain(statements, [_END_OF_TEXT])):
        line, text, after_gap = statement
        if after_gap:
            under_tiles = False
            yield GAP
        if _BARE_ROW.fullmatch(text) and not records.in_table:
            under_tiles = True
            yield Row(line, text.replace(",", " ").split())
        elif (entries := records.read(line, text, following.text)) is not None:
            under_tiles = False
            yield GAP
            yield from entries
        else:
            neighbours = [before, following.text] if before or following.text else []
            parts = _SECOND_LABEL.split(plain(text))
            tokens = [
                token for part in parts for token in _tokens(line, part, neighbours, under_tiles)
            ]
            under_tiles = not all(isinstance(token, Heading) for token in tokens)
            yield from tokens
        before = text if _ALPHANUMERIC.search(text) else before


def _tokens(line: int, whole: str, neighbours: list[str], under_tiles: bool) -> Iterator[Token]:
    text = "\n".join(without_comment(part, neighbours) for part in whole.split("\n"))
    if not text.strip():  # A line of comment is not even a gap.
        if role := named_role(whole):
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
        yield from _tile_tokens(line, body, neighbours, remarked_role(whole))
    elif _names_a_goal(label, name := body.strip(" ,;."), neighbours):
        yield Entry(Field(line, name), "goal")
    elif under_tiles and not (_HEADING.search(text) or named_role(text)):
        yield Entry(Fault(line, f"{quoted(text.strip())} is not a board"))
    else:
        yield Heading(line, None if label else role_of(text))


def _names_a_goal(label: str, words: str, neighbours: list[str]) -> bool:
    """Tell `goal: snail`, or a known name such as `spiral` under a title, from other prose."""
    title = label or plain("".join(neighbours[:1]))
    return named_role(label) == "goal" or (words in GOALS and role_of(title) in ("goal", "end"))


def _tile_tokens(line: int, text: str, neighbours: list[str], role: Role) -> Iterable[Token]:
    if BRACKET.search(text) or "\n" in text:
        return _literal_tokens(line, text, role)
    if _ALPHANUMERIC.search(text) or text.strip() in ("_", "*", "#", "."):
        numbers = _numbers(text, neighbours)
        return _row_tokens([Row(line, cells, numbers, role=role) for cells in split_rows(text)])
    return [] if WORD.search(text) else [GAP]  # A rule, such as +---+---+, is no gap.


def _is_prose(body: str, label: str, neighbours: list[str]) -> bool:
    """Tell whether what follows the label is words rather than tiles."""
    if not _LETTERS.search(label + body):
        return False
    words, cells = WORD.findall(body.replace("#div/0!", "#")), cells_in(body)
    # After a label such as "year:", a short number is a board only by chance.
    is_doubtful = label and len(words) == 1 and not (_BOARD_LABEL.search(label) or role_of(label))
    if is_nearly_board(cells, WHOLE_BOARD if is_doubtful or count_faults(cells) else 4):
        return False
    if any(map(is_compact_board, words)):
        return False
    if len(words) < 2:
        is_row = len(cells) <= 5 and (len(set(cells)) == len(cells) or body.strip().isdecimal())
        return not (is_row and is_beside_a_row(body, neighbours[bool(label) :]))
    tiles = sum(map(is_cell, words))
    return tiles < len(words) and (2 * tiles <= len(words) or not any(map(str.isdigit, body)))


def _numbers(text: str, neighbours: list[str]) -> tuple[int, ...]:
    """Return what a line says if it may be a count or a size."""
    if not (found := _NUMBERS.fullmatch(text)):
        return ()
    if not (word := found[1]):
        sides = int(found[2]), int(found[3])
        return sides if max(sides) <= MAX_SIDE else ()
    is_board = len(word) > 3 and not count_faults(word)
    is_row = len(word) > 2 and is_beside_a_row(word, neighbours)
    return () if is_board or is_row else (int(word),)


def _literal_tokens(line: int, text: str, role: Role) -> Iterator[Token]:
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
            rows += [Row(start, row, role=role) for row in split_rows(piece.replace("\n", " "))]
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
