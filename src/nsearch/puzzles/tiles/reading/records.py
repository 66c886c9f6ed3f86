"""Takes JSON objects and the rows of tables apart with `json` and `csv`."""

import csv
import re
from itertools import groupby, zip_longest

from nsearch.puzzles.tiles.reading.cells import count_faults, is_cell
from nsearch.puzzles.tiles.reading.entries import Entry, Fault, role_of
from nsearch.puzzles.tiles.reading.fields import NO_BOARD, Record, choose_fields, is_column_name
from nsearch.puzzles.tiles.reading.rows import WHOLE_BOARD, cells_in, plain

_JSON = re.compile(r"""[\s\[]*+\{\s*(["'])[^"']*\1\s*:|\s*\[\s*"[^"]{9}""")
_COMMENT = re.compile(r"\s*(?:#\s|//)")
_MORE_THAN_A_TILE = re.compile(r"[^,;\t|]{6}|[^\W\d]")
_LITERAL = re.compile(r'[^,;\t|"]*[(\[{][^,;\t|)\]}]*[,;\t|]')  # A delimiter within brackets.
_SUMMARY = re.compile(r"[\W_]*+(?:$|(?:total|sum|mean|average)\b)", re.IGNORECASE)


class Records:
    """Reads the statements that are records, and remembers the table that they are in."""

    def __init__(self, pairs: bool) -> None:
        self._pairs = pairs
        self._names: list[str] = []
        self._delimiter = ""  # Empty outside a table.

    @property
    def in_table(self) -> bool:
        return bool(self._delimiter)

    def read(self, line: int, text: str) -> list[Entry] | None:
        """Return the boards of a record, or None if this is no record."""
        if _JSON.match(text):
            return self._read_json(line, text)
        marks = [mark for mark in "\t;,|" if mark in text]
        if not marks or _COMMENT.match(text) or (not self._delimiter and _is_grid(text)):
            return None
        for mark in [self._delimiter] if self._delimiter in marks else marks:
            entries = self._read_row(line, text, mark)
            if entries is not None:
                self._delimiter = mark
                return entries
        return None

    def _read_row(self, line: int, text: str, delimiter: str) -> list[Entry] | None:
        try:
            fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            return None
        filled = [word for field in fields if (word := plain(field).strip())]
        if len(filled) < 2 and delimiter != self._delimiter:
            return None
        if entries := choose_fields(line, _named(self._names, fields), self._pairs):
            if entries[0].goal and any(fields[len(self._names) :]):
                return [Entry(Fault(line, "more fields than the header; is a name unquoted?"))]
            if filled[0] in ("start", "goal", "target"):  # A label, in the first column.
                return [entry._replace(role=role_of(filled[0])) for entry in entries]
            return entries
        is_header = any(map(is_column_name, filled)) or _has_tile_columns(filled)
        if len(filled) > 1 and is_header:
            self._names = [plain(field).strip() for field in fields]
            return []
        if not self._delimiter:  # A title, or a header in words that say nothing here.
            self._names = [] if any(map(str.isdigit, text)) else filled
            return None
        if _SUMMARY.match(text):
            return []
        if all(map(is_cell, filled[len(filled) > WHOLE_BOARD :])):  # A grid follows the table.
            self._delimiter = ""
            return None
        return [Entry(Fault(line, NO_BOARD))]

    def _read_json(self, line: int, text: str) -> list[Entry]:
        import json  # Here, to keep it out of `import nsearch`.

        if '"' not in text:  # As Python prints a dict.
            text = text.replace("'", '"').replace("None", "null")
        try:
            value = json.loads(re.sub(r"[,;](?=\s*(?:[]}]|\Z))", "", text))
            entries = choose_fields(line, [("boards", value)], self._pairs)
        except (ValueError, RecursionError) as error:
            cause = f"this is not valid JSON: {getattr(error, 'msg', 'it is too large')}"
            return [Entry(Fault(line + getattr(error, "lineno", 1) - 1, cause))]
        return entries or [Entry(Fault(line, NO_BOARD))]


def _is_grid(text: str) -> bool:
    """Tell whether the delimiters of a line only part the tiles of one board."""
    if _LITERAL.match(text) or not _MORE_THAN_A_TILE.search(text):
        return True
    cells = cells_in(re.sub(r"^[^,;\t|]*[:=]| # [a-z\d ]*$", "", plain(text)))
    return count_faults(cells) <= len(cells) // 16 and all(map(is_cell, cells))


def _named(names: list[str], fields: list[str]) -> Record:
    """Name the fields. Columns for one tile each, such as t1 to t9, become one field."""
    record: Record = []
    for stem, group in groupby(zip_longest(names, fields, fillvalue=""), lambda it: _stem(it[0])):
        columns = list(group)
        if stem and len(columns) >= WHOLE_BOARD:
            record.append((stem, [value for _, value in columns]))
        else:
            record += columns
    return record


def _has_tile_columns(names: list[str]) -> bool:
    return WHOLE_BOARD <= len(names) - len(_named(names, names)) + 1 < len(names)


def _stem(name: str) -> str:
    return re.sub(r"[\W\d_]", "", name)
