"""Says what each line of a text holds: rows of cells, a record, a title or nothing.

A line in doubt, such as `# 7 8`, `120` or `ABCD`, holds tiles if it makes a board on its own, or
fits as a row beside the line above or below it. Otherwise it is a comment, a count or a title.
"""

import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reading import records
from nsearch.puzzles.tiles.reading.cells import count_faults, is_cell, is_nearly_board, is_square
from nsearch.puzzles.tiles.reading.layout import Line, bad_line
from nsearch.puzzles.tiles.reading.roles import END, GOAL, START, Entry, named_role, roles_in
from nsearch.puzzles.tiles.reading.rows import WORD, cells_in, plain, split_rows

_UNCLOSED = "a bracket is never closed; is the board cut short?"
_UNSEEN = re.compile(r"[\ufeff\u200b\x1a]|\x1b\[[\d;]*m")  # The last is a terminal's colour.
_CONTENT = re.compile(r"[^\W_]|[(\[{]|^\s*[_*.]\s*$")  # A rule, such as +---+---+, has none.
_OPENS_LITERAL = re.compile(r"[^,;\t#(\[{]*+[(\[{]\s*(?:\d+(?![\da-df-z])|\W|$|\w\b|[Nn])")
_STARTS_AFRESH = re.compile(r'[^\s,(\[{]\s*\n[(\[{]["(\[{]|[^\s,()\[\]{}]\s*\n[(\[{]')
_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*+"|(?:#|//)(?=[^#/]*[a-zA-Z]{2}).*')
# Most lines match one of these two, and so have no fields, label or comment to look for.
_SPACED_ROW = re.compile(r" *+(?!0 +1 )\d\d?(?:(?: ++\d\d?){2,8}|(?: ++\d\d?){15}) *")
_ONLY_TILES = re.compile(r"[0-9x_ /]++|(?:[][,;\t] ?|[0-9x_]{1,3}\b)++")
_COUNTS_UP = re.compile(r"\W*0(?:\W+1\W|$)|1[,;\t]2\W")  # It may be a header.
# An object, a list of boards as strings, or a list of boards as lists of rows.
_JSON = re.compile(r"""(\w+ *=)?(?=[\s\[]*+\{\s*["'].*:|\s*\[\s*"[^"]{9}|(\[\s*){3}\d+,)""")
# A cell between delimiters starts no comment, nor does "Puzzle #4:" or an error such as #REF!.
_COMMENT = re.compile(r"(?<![\[({|/])#(?! ?[,;|/\])}]|\d+: \d|n/a|\S{3,7}[!?][,;\t])|(?<!\w)//")
_ROLE_AND_SPACE = r"\s*(?:start|goal|target)\W(?=\d.{5}|spiral|blank)"
_LABEL = re.compile(r"[^=\n]*=(?!>)|[^:\n]*:|\s*\d+\)|\s*-(?= \[)|" + _ROLE_AND_SPACE)
_NOT_A_LABEL = re.compile(r"\d\W+\d{1,4}\W+\d|\d{9}|dtype=|shape=")
_SECOND_LABEL = re.compile(r"(?<=[\d\])}_])[\s,;|]+(?=(?!dtype|shape)[a-z]{2}[a-z _]*[:=])")
# np.int64(7) less its number, a dtype, the name of a call, and a remark such as "(easy)".
_CODE = re.compile(r"np\.\w+\((\d+)\)|,? ?dtype=[\w.]+|\b[a-z][\w.]{0,30}(?=\()|\([a-z ]{4,}\)")
# The end of `.reshape(2, 3)`, of `shape=(2, 3))`, or of a board's repr, once its quotes are spaces.
_SHAPE = re.compile(r"(?:\.reshape\(\(?|shape=\(|(?<= , )\()(\d\d?), ?(\d\d?)\)+\s*$")
_NUMBERS = re.compile(r"[\s,;]*(?:(\d{1,7})|([1-3]\d|[1-9])(?: ?x ?|[,;]?\s*\b)([1-9]\d?))[\s,;]*")
_ONE_NESTED_ROW = re.compile(r"[\s(]*\[\s*\[[^][]*\][\s,]*\][\s,;)]*")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_ONE_KIND = re.compile(r"[^1-9]+|[\da-f]*.?[\da-f]*")  # Letters, or else digits and any blank.


def read_lines(lines: Iterable[str], pairs: bool) -> Iterator[Line]:
    table, above, under_tiles = records.Table(""), "", False
    for (number, text, after_gap), (_, below, _) in pairwise(chain(_joined(lines), [(0, "", 0)])):
        if after_gap:
            under_tiles = False
            yield Line(number)
        found: Iterable[Line] | None = None
        if not table.names and _SPACED_ROW.fullmatch(text):
            found = [Line(number, [text.split()])]
        elif text is _UNCLOSED:
            found = [bad_line(number, text)]
        elif not (table.names or _COUNTS_UP.match(text)) and _ONLY_TILES.fullmatch(text):
            found = [_tile_line(number, text, (), (above, below))]
        elif name := _JSON.match(text):
            found = records.read_json(number, text[name.end() :], pairs)
        elif not text.lstrip().startswith(("# ", "//")):
            table, found = records.read_row(number, text, below, table, pairs)
        if found is None:
            found = _read_text(number, plain(text), (above, below), under_tiles)
        for line in found:
            under_tiles = bool(line.rows or line.entry)
            yield line
        above = text


def _joined(lines: Iterable[str]) -> Iterator[tuple[int, str, bool]]:
    """Yield each line with content, or each literal or quoted field that spans several lines."""
    held: list[str] = []
    first, depth, in_quotes, after_gap = 0, 0, False, False
    for number, written in enumerate(lines, start=1):
        text = written.rstrip("\r\n")
        text = text if text.isprintable() else _UNSEEN.sub("", text)
        if depth and _STARTS_AFRESH.search(f"{held[-1]}\n{text}"):  # So only one board is lost.
            yield first, _UNCLOSED, after_gap
            held, depth = [], 0
        if not held and not _CONTENT.search(text):
            after_gap = after_gap or not text or not WORD.search(plain(text))
            continue
        first = first if held else number
        held.append(text)
        if '"' in text and not depth and text.count('"') % 2:
            in_quotes = not in_quotes and bool(re.match(r'(?![#{])(?:.*[,;\t])? *"(?!"")', text))
        elif depth or (not in_quotes and _OPENS_LITERAL.match(text)):
            code = _STRING_OR_COMMENT.sub("", text)
            depth = max(0, depth + sum(map(code.count, "[{(")) - sum(map(code.count, "]})")))
        if not depth and not (in_quotes and len(held) < 100):
            yield first, "\n".join(held), after_gap
            held, in_quotes, after_gap = [], False, False
    if held:
        yield first, _UNCLOSED if depth else "\n".join(held), after_gap


def _read_text(number: int, whole: str, beside: Sequence[str], under_tiles: bool) -> Iterator[Line]:
    """Take the comment and the labels off a line, and tell tiles from a title in what is left."""
    text = "\n".join(_without_comment(line, beside) for line in whole.split("\n"))
    remark = named_role(whole[len(text) :])
    if remark and not text.strip():  # As in `# goal`. No other comment is even a gap.
        yield Line(number, roles=(remark,))
    for part in filter(str.strip, _SECOND_LABEL.split(text)):
        found = _LABEL.match(part)
        label = found[0] if found and not _NOT_A_LABEL.search(found[0]) else ""
        roles = roles_in(label) if label else (remark.replace(GOAL, END),) if remark else ()
        if found := _SHAPE.search(body := part[len(label) :]):
            yield Line(number, size=(int(found[1]), int(found[2])))
        body, arrows = re.subn(r"[-=]{1,3}>|→", " ", _CODE.sub(r"\1", _SHAPE.sub("", body)))
        words = body.strip(" ,;.")
        is_goal = words in GOALS and {GOAL, END} & {*roles_in(label or plain(beside[0]))}
        if not words or _holds_tiles(body, label, beside):
            yield _tile_line(number, body, (START, GOAL) if arrows else roles, beside)
        elif is_goal or named_role(label) == GOAL:
            yield Line(number, roles=(GOAL,), entry=Entry([number], name=words))
        elif len(roles := roles_in(part)) == 2 or (roles and not label):
            yield Line(number, roles=roles)
        elif under_tiles and not re.search(r"[:=]|^\W*\w+ \d+\W*$", part):  # Such as "Puzzle 2".
            yield bad_line(number, f"{reprlib.repr(part.strip())} is not a board")
        else:
            yield Line(number)


def _tile_line(number: int, text: str, roles: tuple[str, ...], beside: Sequence[str]) -> Line:
    if len(rows := split_rows(text)) != 1:
        is_column = rows and max(map(len, rows)) == 1  # As in `1/0/2`.
        return Line(number, rows, roles, (len(rows), 1) if is_column else None)
    row, found = rows[0], _NUMBERS.fullmatch(text)
    if numbers := found and tuple(map(int, filter(None, found.groups()))):
        if numbers[:1] == numbers[1:] or ("x" in text and not _fits(text, beside)):
            return Line(number, (), roles, (numbers[0], numbers[1]))  # Unlike `2 3`, it is no row.
        if not (row[2:] and (_fits(text, beside) or (row[3:] and not count_faults(row)))):
            row = WORD.findall(text) if row[2:] and not numbers[1:] else row
            return Line(number, [row], roles, None, numbers)
    size = (1, len(row)) if "[" in text and _ONE_NESTED_ROW.fullmatch(text) else None
    return Line(number, [row[1:]] if row[9:] and _is_numbered(row, beside) else rows, roles, size)


def _holds_tiles(body: str, label: str, beside: Sequence[str]) -> bool:
    """Tell whether what follows the label is tiles rather than words."""
    if not _LETTERS.search(label + body) or is_nearly_board(cells := cells_in(body)):
        return True
    words = WORD.findall(body.replace("#div/0!", "#"))
    if 2 * sum(map(is_cell, words)) > len(words) > 1 or any(map(is_nearly_board, words)):
        return True
    # After a label such as "year:", a short number is a board only by chance.
    is_named = not label or roles_in(label) or re.search(r"\d|board|puzzle|grid|tiles|state", label)
    is_word = _LETTERS.search(body) and (body.strip().isalpha() or count_faults(cells))
    is_small_board = is_named and len(cells) > 3 and not is_word
    return bool(is_small_board) or (len(words) == 1 and _fits(body, beside[bool(label) :]))


def _without_comment(text: str, beside: Sequence[str]) -> str:
    """Cut a line at the first mark that does not, with the cells after it, end a row or a board."""
    for mark in _COMMENT.finditer(text := re.sub(r"##?(?= ?\d\d? +\d)", "# ", text)):
        before = re.split("[:=]", text[: mark.start()])[-1]
        tail, *words = re.split(r"(?=\s\W?[^\W\d]{2}|#|//|:)", text[mark.end() :], maxsplit=1)
        joined = f"{before} # {tail}" if " " in before.strip() else f"{before}#{tail}"
        kept, cells = cells_in(before), cells_in(joined)
        is_long = len(cells) - len(kept) > 2  # A longer tail may have a slip, or words after it.
        least, slips = 6 if any(beside) else 4, int(bool(kept) and is_long)
        is_board = len(cells) >= least and count_faults(cells) <= slips
        is_prose = words and "#" not in words[0] and not is_long
        if is_prose or _fits(before, beside) or not (is_board or _fits(joined, beside)):
            return text[: mark.start()]
    return text


def _fits(text: str, beside: Iterable[str]) -> bool:
    """Tell whether this text, and the line above or below it, may be two rows of one board."""
    if len(cells := cells_in(text)) < 2 or not all(map(is_cell, cells)):
        return False
    lines = [re.split("[:=]", plain(line))[-1] for line in beside]
    for other in {*lines, *(re.split("#|//", line)[0] for line in lines)}:
        row, words = cells_in(other), [WORD.fullmatch(each.strip(" ")) for each in (text, other)]
        are_alike = len(row) == len(cells) and any(words) == all(words)
        are_cells = all(map(is_cell, row)) and _ONE_KIND.fullmatch("".join(row + cells))
        if are_alike and are_cells and (set(row).isdisjoint(cells) or text.strip().isdecimal()):
            return True
    return False


def _is_numbered(row: list[str], beside: Iterable[str]) -> bool:
    """Tell an instance number that may also be a tile by the next number, on the line beside it."""
    if not (is_square(len(row) - 1) and row[0] in (row[-1], str(len(row) - 1), str(len(row)))):
        return False
    numbers = [[str(int(row[0]) + step)] for step in (-1, 1) if row[0].isdecimal()]
    others = [other for other in map(cells_in, beside) if other[:1] in numbers]
    return any(count_faults(other) > count_faults(other[1:]) == 0 for other in others)
