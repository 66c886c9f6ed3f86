"""Lists what each line may hold. Which of those it does hold is for `layout` to say."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.reading.cells import is_cell, is_nearly_board
from nsearch.puzzles.tiles.reading.entries import Entry, Line, Otherwise, Split, bad_line, line_of
from nsearch.puzzles.tiles.reading.labels import (
    LETTERS,
    at_comment,
    is_in_comment,
    label_of,
    labelled_parts,
    without_remarks,
)
from nsearch.puzzles.tiles.reading.records import BOARD_NAMES, JSON, read_json
from nsearch.puzzles.tiles.reading.roles import END, GOAL, START, named_role, roles_in
from nsearch.puzzles.tiles.reading.rows import (
    WORD,
    best_rows,
    cells_in,
    flat,
    plain,
    spelled_rows,
    word_rows,
)
from nsearch.puzzles.tiles.reading.statements import Statement, statements
from nsearch.puzzles.tiles.reading.tables import Table, counts_up, whole

_ONLY_TILES = re.compile(
    r"(?!\W*0(?:\W+1\W|$)|[^/]*//)(?:[0-9x_ ]++|\d+ [0-9x_ /]++|\[?(?:[,;\t] ?|[0-9x_]{1,3}\b)++]?)"
)
# As "Puzzle 2", "Q1.", "(a)" and "1." are.
_NUMBERED_TITLE = re.compile(r"\W*\w+ #?\d+\W*|\s*(?:\(?[a-z]\d{0,2}[.)]|\d\d?\.)\s*")
_BOARD_NAME = re.compile("|".join(BOARD_NAMES))
_STARTS_TO_COUNT = re.compile(r"[\s,;]*[01a][.0e+ ]*[,;\t] *[12b]")
_ARROW = re.compile(r"[-=]{1,3}>|→")
_NUMBERS = re.compile(r"(?:[\s,;]*(\d{1,7})|\s*([1-3]?\d)(?: ?x ?|[,;]\s*|\s+)([1-9]\d?))[\s,;]*")
# In source code: np.int64(7) less its number, a dtype, and the name of a call or of a type.
_CODE = re.compile(r"np\.\w+\((\d+)\)|,? ?dtype=[\w.]+|\b(?:new )?[a-z][\w.!]{0,30}(?=[(\[{])")
# The end of `.reshape(2, 3)`, of `shape=(2, 3))`, or of a board's repr, once its quotes are spaces.
_SHAPE = re.compile(r"(?:\.reshape\(\(?|shape=\(|(?<= , )\()(\d\d?), ?(\d\d?)\)+\s*$")
_ONE_NESTED_ROW = re.compile(r"[\s(]*\[\s*\[[^][]*\][\s,]*\][\s,;)]*")


def read_lines(lines: Iterable[str], pairs: bool) -> Iterator[Line]:
    table = Table()
    for statement, below in pairwise(chain(statements(lines), [Statement(0, "")])):
        number, text = statement.number, statement.text
        if statement.after_gap:
            yield Line(number, Otherwise.COMMENT)
        if statement.is_unclosed:
            yield bad_line(number, "a bracket is never closed; is the board cut short?")
        elif not table.names and _ONLY_TILES.fullmatch(text):  # The usual case, and much quicker.
            yield _tile_line(number, text, _splits(text))
        elif variable := JSON.match(text):
            yield from map(line_of, read_json(number, text[variable.end() :], pairs))
        elif text.lstrip().startswith(("# ", "//")):
            yield from _read_text(number, plain(text))
        elif header := Table.under(text, below.text):
            table = header
            yield Line(number, Otherwise.HEADING, roles=roles_in(plain(text)))
        elif isinstance(held := table.read_row(number, text, pairs), str):
            yield from _read_text(number, plain(held))
        else:
            yield from map(line_of, held)


def _read_text(number: int, text: str) -> Iterator[Line]:
    for part in labelled_parts(text):
        yield from _read_part(number, part)


def _read_part(number: int, whole_text: str) -> Iterator[Line]:
    """Read a label, which is a line of its own if it gives a role, and what follows it."""
    text, comment = at_comment(whole_text)
    label = label_of(text)
    body, role = text[len(label) :], named_role(comment)
    if role and not text.strip():  # As in `# goal`.
        yield Line(number, Otherwise.HEADING, roles=(role,))
        return
    if roles := roles_in(label):
        yield Line(number, Otherwise.HEADING, roles=roles)
    elif role and not label:  # After a board, `# goal` may only describe it.
        yield Line(number, Otherwise.HEADING, roles=(END if role == GOAL else role,))
    line = _read_body(number, body, comment, label)
    if named_role(label) == GOAL and line.name and not is_nearly_board(cells_in(body), 4):
        line = line_of(Entry([number], name=line.name))  # Even a wrong one, so that it is reported.
    yield line


def _read_body(number: int, text: str, comment: str, label: str) -> Line:
    shape, body = _SHAPE.search(text), _CODE.sub(r"\1", _SHAPE.sub("", text))
    body, arrows = _ARROW.subn(" ", body)
    size = (int(shape[1]), int(shape[2])) if shape else _size_of_strip(body)
    roles: tuple[str, ...] = ()
    if arrows:
        roles = START, GOAL
    elif role := named_role(body):  # As in the remark `(goal)`.
        roles = (role,)
    line = _tile_line(number, body, _every_split(body + comment))._replace(roles=roles, size=size)
    if not WORD.search(body):
        return line._replace(otherwise=Otherwise.HEADING if label else Otherwise.COMMENT)
    is_numbered = _NUMBERED_TITLE.fullmatch(body + comment)
    if _is_mostly_words(body):
        roles = () if label else roles_in(body)
        is_heading = label or roles or is_numbered or ":" in body
        otherwise = Otherwise.HEADING if is_heading else Otherwise.TITLE
        splits = [split for split in line.splits if all(map(is_cell, flat(split.rows)))]
        return Line(number, otherwise, splits, roles, name=body.strip(" ,;.)"))
    if LETTERS.search(label):  # What follows is a board only if it is a good one, or so named.
        otherwise = Otherwise.FAULT if _names_tiles(label, cells_in(body)) else Otherwise.HEADING
        return line._replace(otherwise=otherwise, numbers=())
    if is_numbered and len(WORD.findall(body + comment)) == 1:
        return line._replace(otherwise=Otherwise.HEADING)
    return line


def _names_tiles(label: str, cells: list[str]) -> bool:
    """A start or a goal does. A "solution" or a "state" may be letters, such as moves, instead."""
    roles = roles_in(label)
    may_be_board = (roles or _BOARD_NAME.search(label)) and sum(map(str.isdecimal, cells)) > 2
    return len(cells) > 3 and bool(START in roles or GOAL in roles or may_be_board)


def _is_mostly_words(text: str) -> bool:
    """Marks, as in `--- Start ---`, count for neither words nor tiles."""
    words = [word for word in WORD.findall(text) if word.strip("-=*")]
    return bool(LETTERS.search(text)) and 2 * sum(map(is_cell, words)) <= len(words)


def _tile_line(number: int, text: str, splits: list[Split]) -> Line:
    """Tell whether tiles may be a count, a size or a header instead."""
    if found := _NUMBERS.fullmatch(text):
        numbers = tuple(map(int, filter(None, found.groups())))
        return Line(number, Otherwise.HEADING, splits, numbers=numbers)
    if _STARTS_TO_COUNT.match(text) and counts_up(list(map(whole, WORD.findall(text)))):
        return Line(number, Otherwise.HEADING, splits, is_header=True)
    return Line(number, Otherwise.FAULT, splits)


def _every_split(text: str) -> list[Split]:
    return [
        split
        for part in without_remarks(text)
        for split in _splits(part)
        if not is_in_comment(flat(split.rows), part)
    ]


def _splits(text: str) -> list[Split]:
    rows = word_rows(text)
    splits = [Split(spelled, is_spelled=True)] if (spelled := spelled_rows(rows)) else []
    if rows and (not spelled or len(spelled[0]) < 5 or is_cell("".join(spelled[0]))):
        splits.insert(0, Split(rows))
    if len(rows) == 2:  # They may be a row from each of two boards, as in `2 8 3 | 1 2 3`.
        splits.append(Split([flat(rows)]))
    return splits


def _size_of_strip(text: str) -> Shape | None:
    """`[[1, 0, 2]]` is a board of one row, and `1/0/2` one of one column."""
    if "/" not in text and "[" not in text:
        return None
    rows = word_rows(text)
    if _ONE_NESTED_ROW.fullmatch(text):
        return 1, len(flat(rows))
    is_column = len(rows) > 1 and max(map(len, rows)) == 1 and best_rows(text) == [flat(rows)]
    return (len(rows), 1) if is_column else None
