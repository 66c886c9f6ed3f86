"""What the tokenizer finds. Each token but `Gap` knows its line, for messages."""

from typing import NamedTuple, TypeAlias

from nsearch.puzzles.tiles.geometry import Shape


class Row(NamedTuple):
    line: int
    cells: list[str]


class Lone(NamedTuple):
    """A short word alone on its line: a size, a count, one tile of a column, or a compact row."""

    line: int
    word: str


class Size(NamedTuple):
    line: int
    shape: Shape


class Prose(NamedTuple):
    """A title, or something that should not be there."""

    line: int
    text: str


class Gap(NamedTuple):
    """An empty line or the edge of a literal: a place where a board may end."""


class Fault(NamedTuple):
    line: int
    cause: str

    def error(self) -> ValueError:
        return ValueError(f"line {self.line}: {self.cause}")


Token: TypeAlias = Row | Lone | Size | Prose | Gap | Fault


def row_tokens(rows: list[Row]) -> list[Token]:
    """Mark off rows that were written together, on one line or in one literal."""
    if len(rows) < 2:
        return list(rows)
    if all(len(row.cells) == 1 for row in rows):
        column = Row(rows[0].line, [row.cells[0] for row in rows])
        return [Size(column.line, (len(rows), 1)), column]
    return [Gap(), *rows, Gap()]
