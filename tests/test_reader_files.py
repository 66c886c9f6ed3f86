"""Files of boards."""

import io
import json
import random
from itertools import count, cycle, islice

import pytest

from nsearch import Board
from nsearch.puzzles.tiles import read_boards


def shuffled(shape, number):
    generator = random.Random(number)
    cells = shape[0] * shape[1]
    return [Board(generator.sample(range(cells), cells), shape) for _ in range(number)]


def read(text, shape=None):
    return list(read_boards(text.splitlines(), shape))


def flat(board):
    return " ".join(map(str, board.tiles))


LAYOUTS = {
    "a line each": lambda boards: "\n".join(map(flat, boards)),
    "reprs": lambda boards: "\n".join(map(repr, boards)),
    "numbered": lambda boards: "\n".join(f"{n:3} {flat(b)}" for n, b in enumerate(boards, 1)),
    "paragraphs": lambda boards: "\n\n".join(map(str, boards)),
    "stacked": lambda boards: "\n".join(map(str, boards)),
    "count, stacked": lambda boards: "\n".join(map(str, [len(boards), *boards])),
    "count, lines": lambda boards: "\n".join([str(len(boards)), *map(flat, boards)]),
    "count, sizes": lambda boards: "\n".join(
        [str(len(boards)), *(f"{b.shape[0]}\n{b}" for b in boards)]
    ),
    "two sides": lambda boards: "\n".join("{} {}\n{}".format(*b.shape, b) for b in boards),
    "titles": lambda boards: "\n".join(f"Puzzle {n}\n{b}" for n, b in enumerate(boards, 1)),
    "json rows": lambda boards: json.dumps([board.rows for board in boards]),
    "json flat": lambda boards: json.dumps([board.tiles for board in boards], indent=2),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("side", "number"), [(3, 3), (3, 9), (3, 120), (4, 16), (5, 30), (9, 2), (10, 2)]
)
def test_layout(layout, side, number):
    boards = shuffled((side, side), number)
    assert read(LAYOUTS[layout](boards)) == boards


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 2), (2, 8), (3, 4)])
def test_other_shapes(shape):
    boards = shuffled(shape, 20)
    assert read(LAYOUTS["paragraphs"](boards)) == boards
    assert read(LAYOUTS["a line each"](boards), shape) == boards


@pytest.mark.parametrize("shape", [(2, 2), (3, 2)])
@pytest.mark.parametrize("layout", ["{0}\n\n", "Puzzle {1}\n{0}\n", "{2}x2\n{0}\n"])
def test_rows_of_two_characters(shape, layout):
    boards = shuffled(shape, 9)
    texts = [str(board).replace(" ", "") for board in boards]
    text = "".join(layout.format(each, n, shape[0]) for n, each in enumerate(texts, 1))
    assert read(text) == boards


@pytest.mark.parametrize("between", ["\n", "\n# next\n"])
def test_stacked_rows_of_two_characters(between):
    boards = shuffled((2, 2), 30)
    assert read(between.join(str(board).replace(" ", "") for board in boards)) == boards


@pytest.mark.parametrize("header", ["A,B,C", "0,1,2", ",A,B,C", ",0,1,2"])
def test_any_board_under_labels(header):
    for board in [*shuffled((3, 3), 100), Board("345678120"), Board("012345678")]:
        rows = [(at, *row) if header[0] == "," else row for at, row in enumerate(board.rows)]
        assert read("\n".join([header, *(",".join(map(str, row)) for row in rows)])) == [board]


@pytest.mark.parametrize("header", [range(9), range(1, 10)])
def test_a_header_that_may_be_a_board_is_refused(header):
    lines = [",".join(map(str, tiles)) for tiles in [header, *shuffled((3, 3), 3)]]
    assert "line 1: this can be read in two ways" in str(next(read_boards(lines)))
    assert read(lines[0]) == [Board(header)]
    assert read("\n".join(lines).replace(",", " ")) == [Board(header), *shuffled((3, 3), 3)]


def test_a_stack_with_a_row_missing_gives_no_other_board():
    rows = "\n".join(map(str, [Board("123456780")] * 4)).splitlines()
    first, error = read_boards(rows[:4] + rows[5:])
    assert first == Board("123456780")
    assert isinstance(error, ValueError)


def test_compact_boards():
    expected = [Board("283104765"), Board("123456780")]
    assert read("2\n283\n104\n765\n\n123\n456\n780") == expected
    assert read("id,board,moves\n1,283104765,4\n2,123456780,0") == expected


@pytest.mark.parametrize(
    "bad",
    ["283104766", "1 2 3", "not a board", "1 2 3/4 5", "[1, 2, 3, 0", "99 98", "1 2 3 4 5 6 7 8"],
)
@pytest.mark.parametrize("good", ["[2, 8, 3, 1, 0, 4, 7, 6, 5]", "[[2,8,3],[1,0,4],[7,6,5]]"])
def test_a_bad_board_keeps_its_place(bad, good):
    before, error, after = read(f"{good}\n{bad}\n{good}")
    assert before == after == Board("283104765")
    assert isinstance(error, ValueError)
    assert str(error).startswith("line 2: ")


def test_a_file_cut_short_is_reported():
    *boards, error = read("5\n283104765\n123456780")
    assert boards == [Board("283104765"), Board("123456780")]
    assert "number of boards (2)" in str(error)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings(tmp_path, encoding, newline):
    data = "# café\n3\n2 8 3\n1 0 4\n7 6 5\n".replace("\n", newline).encode(encoding)
    path = tmp_path / "board.txt"
    path.write_bytes(data)
    with path.open("rb") as file:
        for source in path, str(path), file, io.BytesIO(data):
            assert list(read_boards(source)) == [Board("283104765")]
        assert not file.closed


def test_a_binary_stream_needs_only_read():
    class Stream(io.BufferedIOBase):
        read = io.BytesIO("283104765".encode("utf-16")).read

    assert list(read_boards(Stream())) == [Board("283104765")]


def test_reading_is_lazy():
    endless = ("283104765" for _ in count())
    assert list(islice(read_boards(endless), 3)) == [Board("283104765")] * 3
    assert next(read_boards(cycle(["2 8 3", "1 0 4", "7 6 5"]))) == Board("283104765")


def test_limits(tmp_path):
    path = tmp_path / "large.txt"
    with path.open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(ValueError, match="limited to 100 MB"):
        next(read_boards(path))
    with pytest.raises(ValueError, match="line 1: a line is limited"):
        next(read_boards(io.StringIO("1 " * 10**6)))
    with pytest.raises(ValueError, match="not a text file"):
        next(read_boards(io.BytesIO(b"PK\x03\x04\x14\x00\x00\x00")))


def test_korf_instances(shared_data):
    path = shared_data / "korf100.tsv"
    table = [line.split("\t") for line in path.read_text().splitlines() if line[:1].isdigit()]
    expected = [tuple(map(int, columns[1].split())) for columns in table]
    assert len(expected) == 100
    assert [board.tiles for board in read_boards(path)] == expected


def test_published_files(shared_data):
    for path in (shared_data / "boards").glob("*/*.txt"):
        (result,) = read_boards(path)
        if path.name.startswith("invalid"):
            assert isinstance(result, ValueError)
            continue
        lines = [line.partition("#")[0] for line in path.read_text().splitlines()]
        side, *tiles = map(int, " ".join(lines).split())
        assert (result.shape, result.tiles) == ((side, side), tuple(tiles))
