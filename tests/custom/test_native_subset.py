"""Every kind of field and operator gives what Python gives, or else leaves compiled code."""

import dataclasses
import math
import random
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple

import numpy as np
import pytest

from nsearch import native
from nsearch.compiled.native.entries import moves
from nsearch.compiled.native.forms import Request
from nsearch.compiled.native.kinds import Outgrown, Sizes
from nsearch.compiled.native.site import LeftSubset
from nsearch.primitives.tuples import flipped, replaced, swapped
from nsearch.puzzles import updated


class Way(Enum):
    UP = (-1, 0)
    DOWN = (1, 0)
    STAY = (0, 0)


class Rank(IntEnum):
    LOW = -2
    HIGH = 7


class Cell(NamedTuple):
    row: int
    column: int = 3

    @property
    def total(self):
        return self.row + self.column


@dataclass(frozen=True)
class Level:
    name: str
    scale: float
    grid: np.ndarray
    small: np.ndarray
    walls: np.ndarray
    rows: list
    prices: dict
    near: frozenset
    far: frozenset
    text: bytes
    pairs: tuple

    def doubled(self, number, extra=1):
        return 2 * number + extra


LEVEL = Level(
    "any",
    0.75,
    np.arange(20).reshape(5, 4).T,
    np.array([200, 100, 3], "u1"),
    np.array([True, False, True]),
    [[1, 2, 3], [], [4, 5]],
    {-3: 10, 0: 20, 5: 30},
    frozenset({1, 2, 70}),
    frozenset({-2, 3, 2000}),
    b"abc",
    ((1, 2), (3, 4), (5, 6), (7, 8), (9, 0)),
)
PRIMES = (2, 3, 5, 7)
LONG = tuple(range(100, 130))


@native
@dataclass(frozen=True)
class Everything:
    case: int
    a: int
    b: int
    flag: bool
    way: Way
    rank: Rank
    cell: Cell
    t: tuple[int, ...]
    u: tuple[int, ...]
    x: bytes
    y: bytes
    rows: tuple[bytes, ...]
    cells: tuple[tuple[int, int], ...]
    s: frozenset[int]
    r: frozenset[int]
    level: Level = field(compare=False, repr=False, default=LEVEL)


# Each line has the field that takes the results, and then expressions, parted by semicolons.
CASES = {
    "numbers": """
        a: a + b; a - b; a * b; a // b; a % b; a & b; a | b; a ^ b
        a: a << b % 70; a << (b & 3) - 1; a >> b % 70; a ** (b % 5)
        a: -a; +a; ~a; abs(a); min(a, b); max(a, b, 2); divmod(a, b)[1]; flag + a; a or b; a and b
        a: rank * a; rank.value; way.value[0]; int(a / b * 8); int(a * level.scale); int(flag)
        a: int(math.sqrt(a)); int(4 * (a if flag else 0.5)); int(abs(float(a)) - 0.5)
        flag: a < b; a <= b; a == b; a != b; a > b; a >= b; not a; 0 <= a < b; flag ^ (a > 0)
        flag: a / 4 < b; a < math.inf; way is Way.UP; way != Way.STAY; rank == a; a is None
        flag: way in (Way.UP, Way.DOWN); a in range(b % 9); a in PRIMES
        flag: a in range(-5, 10**12, b % 9 + 1); a % 20 in range(b % 30, -3, -3)
        way: Way.DOWN if flag else way; (Way.UP, Way.STAY)[a]
        a: sum(w.value[0] * a for w in Way); sum(range(a % 20, b % 20, a % 7 - 3))
        a: PRIMES[a]; LONG[a]
        cell: Cell(a, column=b); Cell(b); cell._replace(row=a); dataclasses.replace(self, a=1).cell
        a: cell.total; cell[1]; cell[a]; level.doubled(a); level.doubled(extra=b, number=a)
        a: sum(i * w.value[0] for i, w in enumerate(Way, a % 9)); len(Way)
        flag: (a, cell) <= (b, (a, 3)); (a, x) > (a, y, b); (s, a) < (r, b)
        flag: cell == (a, b); cell < (a, b); self == updated(self, a=b)
    """,
    "sequences": """
        t: t + u; t[a:b]; t[a:]; t[:b]; t[::-1]; t[:a] + (b,) + t[a + 1 :]
        t: (); (a, b, 1); u * (a % 4); a % 4 * u; (*u, a, *t); cell[:a] + u
        t: replaced(t, a, b); swapped(t, a, b); flipped(t, a); tuple(sorted(t)); tuple(reversed(t))
        t: tuple(i + 1 for i in t if i > a); tuple(x); t if flag else (a,); PRIMES[a:]
        a: len(t); t[a]; t.index(a); t.count(a); sum(t); min(t); max(t, default=b); x[a]; x.find(97)
        a: sum(i * j for i, j in enumerate(t, b)); sum(i * j for i, j in zip(t, x))
        flag: t == u; t != (a,); t < u; t >= u; a in t; bool(t); any(t); all(i > a for i in t)
        x: x + y; x[a:b]; x[::-1]; x.strip(y); x.lstrip(b"a"); x.rstrip(y); bytes(t); bytes((a,))
        flag: x == y; x <= y; x == b"a"; 98 in x; not x; x in rows; (a, b) in cells
        a: x.find(y); x.index(y); x.count(y); x.count(a); len((x + b" ").strip())
        flag: y in x; a in x
        rows: rows[:a] + (x,) + rows[a + 1 :]; rows[::-1]; (x, y); tuple(sorted(rows))
        cells: cells + ((a, b),); cells[a:]; replaced(cells, a, (b, 1))
        x: rows[a]
        a: cells[a][1]; sum(i - j for i, j in cells)
    """,
    "sets": """
        s: s | r; s & r; s - r; s ^ r; s | {a}; s - {a, b}; frozenset(t); frozenset(); s.union(t)
        s: frozenset(i + a for i in s); s.intersection(r); s.difference(r); s & level.near
        flag: a in s; b not in r; s == r; s != r; s <= r; s < r; s >= r; s > r
        flag: not s; s.isdisjoint(r)
        flag: s.issubset(r); any(i > a for i in s); all(t[i] for i in s); a in {1, 2}
        s: s - {1, 2, 3}
        a: sorted(s)[a]; sum(i * j for i, j in enumerate(reversed(sorted(s))))
        a: len(s); sum(s); min(s); max(s); sum(i * j for i in s for j in sorted(r))
        t: tuple(sorted(s))[:4]; tuple(sorted(i // 2 for i in s))
    """,
    "shared data": """
        a: level.grid[a, b]; level.grid[a][b]; level.grid.shape[a]; level.grid[Cell(a, b)]
        a: int(level.small[a]) + 100
        a: level.rows[a][b]; len(level.rows[a]); sum(level.rows[a]); level.text[a]
        a: level.prices[a]; level.prices.get(a, b); level.pairs[a][0]; len(level.near)
        flag: level.walls[a]; a in level.prices; a in level.near; a in level.far; level.small[a] > b
        flag: x == level.text; (a, b) in level.pairs; a in level.rows[0]
        x: x + level.text; level.text[a:]
        cells: level.pairs[a:b]
    """,
}


def cases_in(text):
    rows = (line.strip().split(": ", 1) for line in text.strip().splitlines())
    return [(name, each) for name, expressions in rows for each in expressions.split("; ")]


def successors_for(cases):
    names = [each.name for each in dataclasses.fields(Everything)]
    lines = ["def successors(self):", *(f"    {name} = self.{name}" for name in names)]
    for number, (name, expression) in enumerate(cases):
        lines.append(
            f"    if case == {number}: return ((0, updated(self, {name}={expression}), 1),)"
        )
    tools = {"math": math, "flipped": flipped, "replaced": replaced, "swapped": swapped}
    namespace = globals() | tools | {"updated": updated}
    exec("\n".join([*lines, "    raise ValueError"]), namespace)
    return namespace["successors"]


def random_state(rng, case):
    def number():
        edge = rng.choice([1, -1]) * 2 ** rng.choice([7, 31, 32, 53, 62, 63]) + rng.randint(-1, 1)
        return max(-(2**63), min(edge, 2**63 - 1)) if rng.random() < 0.15 else rng.randint(-6, 8)

    def several(make, most=6):
        return tuple(make() for _ in range(rng.randint(0, most)))

    def text():
        return bytes(several(lambda: rng.choice(b"ab\x00\xff"), 4))

    def members():
        return frozenset(several(lambda: rng.choice([rng.randrange(6), rng.randrange(128)]), 4))

    return Everything(
        case,
        number(),
        number(),
        rng.random() < 0.5,
        rng.choice(list(Way)),
        rng.choice(list(Rank)),
        Cell(number(), number()),
        several(lambda: rng.randint(-3, 5)),
        several(lambda: rng.randint(-1, 1), 3),
        text(),
        text(),
        several(text, 3),
        several(lambda: (rng.randint(-2, 2), rng.randint(0, 2)), 3),
        members(),
        members(),
    )


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("group", CASES)
def test_both_speeds_agree(group):
    cases, rng = cases_in(CASES[group]), random.Random(15)
    successors = successors_for(cases)
    states = [random_state(rng, case) for case in range(len(cases)) for _ in range(60)]
    sizes = Sizes(length=12, rows=5, item_bits=8, sign_bits=1, lengths_vary=True)
    dead_ends = [updated(state, case=-1) for state in states[:100]]
    form, [entry] = Request([(moves, successors)], dead_ends).compile_anew(sizes)
    compiled, [data] = entry.function, entry.args
    answered, answerable = Counter(), Counter()
    for state in states:
        try:
            [(_, expected, _)] = successors(state)
            answerable[state.case] += 1
        except Exception as error:
            expected = error
        try:
            [(_, words, _)] = compiled(form.encode(state), int(data))
        except (LeftSubset, Outgrown):
            continue
        assert form.decode(state, words) == expected, (cases[state.case], state)
        answered[state.case] += 1
    # Leaving is always safe, so make sure that it is not all that compiled code does.
    shirked = [case for n, case in enumerate(cases) if not answered[n] > answerable[n] / 3]
    assert shirked == []
