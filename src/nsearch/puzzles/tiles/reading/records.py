"""Takes JSON objects and the rows of tables apart with `json` and `csv`."""

import csv
import re
from contextlib import suppress

from nsearch.puzzles.tiles.reading.cells import count_faults, is_cell
from nsearch.puzzles.tiles.reading.columns import Columns, join_columns, names_tiles
from nsearch.puzzles.tiles.reading.entries import Entry, Fault
from nsearch.puzzles.tiles.reading.fields import NO_BOARD, Record, choose_fields, is_column_name
from nsearch.puzzles.tiles.reading.rows import WHOLE_BOARD, WORD, cells_in, is_compact_board, plain

_JSON = re.compile(r"""(?:\w+ *=)?(?=[\s\[]*+\{\s*(["'])[^"']*\1\s*:)|(?=\s*\[\s*"[^"]{9})""")
_PYTHON_MARKS = str.maketrans("'()", '"[]')
_COMMENT = re.compile(r"\s*(?:#\s|//)")
_MORE_THAN_A_TILE = re.compile(r"[^,;\t|]{6}|[^\W\d]")
_LITERAL = re.compile(r'[^,;\t|"]*[(\[{][^,;\t|)\]}]*[,;\t|]')  # A delimiter within brackets.
_SUMMARY = re.compile(r"[\W_]*+(?:$|(?:total|sum|mean|average)\b)", re.IGNORECASE)


class Records:
    """Reads the statements that are records, and remembers the table that they are in."""

    def __init__(self, pairs: bool) -> None:
        self._pairs = pairs
        self._names: list[str] = []
        self._columns: Columns = []
        self._delimiter = ""  # Empty outside a table.

    @property
    def in_table(self) -> bool:
        return bool(self._delimiter)

    def read(self, line: int, text: str, below: str) -> list[Entry] | None:
        """Return the boards of a record, or None if this is no record."""
        if name := _JSON.match(text):
            return _read_json(line, text[name.end() :], self._pairs)
        marks = [mark for mark in "\t;,|" if mark in text]
        if not marks or _COMMENT.match(text) or (not self._delimiter and _LITERAL.match(text)):
            return None
        for mark in [self._delimiter] if self._delimiter in marks else marks:
            with suppress(csv.Error):
                fields = next(csv.reader([text], delimiter=mark, skipinitialspace=True))
                under = below.partition(mark)[0].strip() if mark in below else ""
                is_wide = not self._delimiter and len(fields) >= WHOLE_BOARD
                if is_wide and names_tiles(list(map(_name, fields)), under):
                    self._delimiter = mark
                    return self._take_header(fields)
                if not self._delimiter and _is_grid(text):
                    return None
                if (entries := self._read_row(line, text, fields, mark)) is not None:
                    self._delimiter = mark
                    return entries
        return None

    def _take_header(self, fields: list[str]) -> list[Entry]:
        self._names = list(map(_name, fields))
        self._columns = join_columns(self._names)
        return []

    def _read_row(self, line: int, text: str, fields: list[str], mark: str) -> list[Entry] | None:
        if mark != self._delimiter and sum(bool(field.strip()) for field in fields) < 2:
            return None
        extra = fields[len(self._names) :]
        record: Record = [
            (name, ";".join(fields[at] for at in places if at < len(fields)))
            for name, places in self._columns
        ]
        entries = choose_fields(line, record + [("", field) for field in extra], self._pairs)
        if entries and entries[0].goal and any(extra):
            return [Entry(Fault(line, "more fields than the header; is a name unquoted?"))]
        if entries:
            return entries
        filled = list(filter(None, map(_name, fields)))
        if len(filled) > 1 and any(map(is_column_name, filled)):
            return self._take_header(fields)
        if not self._delimiter:  # A title, or a header in words that say nothing here.
            is_header = not any(name[0].isdigit() for name in filled)
            self._take_header(fields if is_header else [])
            return None
        if _SUMMARY.match(text) or filled == list(filter(None, self._names)):
            return []
        if all(map(is_cell, filled[len(filled) > WHOLE_BOARD :])):  # A grid follows the table.
            self._delimiter = ""
            return None
        return [Entry(Fault(line, NO_BOARD))]


def _name(field: str) -> str:
    return plain(field).strip()


def _read_json(line: int, text: str, pairs: bool) -> list[Entry]:
    import json  # Here, to keep it out of `import nsearch`.

    if '"' not in text:  # As Python writes a dict.
        text = text.translate(_PYTHON_MARKS).lower().replace("none", "null")
    try:
        value = json.loads(re.sub(r"[,;](?=\s*(?:[]}]|\Z))", "", text))
        entries = choose_fields(line, [("boards", value)], pairs)
    except (ValueError, RecursionError) as error:
        cause = f"this is not valid JSON: {getattr(error, 'msg', 'it is too large')}"
        return [Entry(Fault(line + getattr(error, "lineno", 1) - 1, cause))]
    return entries or [Entry(Fault(line, NO_BOARD))]


def _is_grid(text: str) -> bool:
    """Tell whether the delimiters of a line only part the tiles of one board."""
    if not _MORE_THAN_A_TILE.search(text):
        return True
    tiles = re.sub(r"^[^,;\t|]*[:=]| # [a-z\d ]*$", "", plain(text))
    if any(map(is_compact_board, WORD.findall(tiles))):
        return False
    cells = cells_in(tiles)
    return count_faults(cells) <= len(cells) // 16 and all(map(is_cell, cells))
