"""Puzzles as `@native` classes, beside plain versions: `python benchmarks/native_classes.py`.

Each plain version is written as people write it before they think of speed. The inputs come from
a fresh seed, which is printed; pass one to repeat a run.
"""

import gc
import random
import sys
import warnings
from dataclasses import dataclass, field
from functools import partial
from statistics import median
from time import perf_counter
from typing import NamedTuple

import psutil
from harness import best_of, show, timed

from nsearch import AnyOf, native, solve
from nsearch.errors import NotCompiledWarning
from nsearch.puzzles import replaced

SOKOBAN = """\
##########
#    #   #
# $$   $ #
#  # ##  #
# ...@.. #
# $ #  $ #
#        #
##########"""
STEPS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}


@dataclass(frozen=True)
class Warehouse:
    floor: frozenset
    goals: frozenset
    pushes: dict  # To the nearest goal, for the cells from which a box can reach one.
    steps: tuple = ()


@dataclass(frozen=True)
class PlainSokoban:
    player: tuple[int, int]
    boxes: frozenset[tuple[int, int]]
    level: Warehouse = field(compare=False)

    def successors(self):
        row, column = self.player
        for name, (down, right) in STEPS.items():
            to, beyond = (row + down, column + right), (row + 2 * down, column + 2 * right)
            if to in self.boxes:
                if beyond in self.level.pushes and beyond not in self.boxes:
                    yield name, PlainSokoban(to, self.boxes - {to} | {beyond}, self.level), 1
            elif to in self.level.floor:
                yield name, PlainSokoban(to, self.boxes, self.level), 1

    def solved(self):
        return self.boxes == self.level.goals

    def estimate(self):
        return sum(self.level.pushes[box] for box in self.boxes)


@native
@dataclass(frozen=True)
class Sokoban:
    player: int
    boxes: frozenset[int]
    level: Warehouse = field(compare=False)

    def successors(self):
        for name, step in self.level.steps:
            to, beyond = self.player + step, self.player + 2 * step
            if to in self.boxes:
                if beyond in self.level.pushes and beyond not in self.boxes:
                    yield name, Sokoban(to, self.boxes - {to} | {beyond}, self.level), 1
            elif to in self.level.floor:
                yield name, Sokoban(to, self.boxes, self.level), 1

    solved, estimate = PlainSokoban.solved, PlainSokoban.estimate


def sokoban_starts(text):
    """Return the level as a plain start and as a native one."""
    rows = text.splitlines()
    marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
    floor, goals, boxes, [player] = (
        frozenset(cell for cell in marks if marks[cell] in wanted)
        for wanted in (" .$@", ".", "$", "@")
    )
    pushes, queue = dict.fromkeys(goals, 0), sorted(goals)
    for r, c in queue:
        for down, right in STEPS.values():
            box = r + down, c + right
            if box not in pushes and {box, (r + 2 * down, c + 2 * right)} <= floor:
                pushes[box] = pushes[r, c] + 1
                queue.append(box)

    def number(cell):
        return cell[0] * len(rows[0]) + cell[1]

    numbered = Warehouse(
        frozenset(map(number, floor)),
        frozenset(map(number, goals)),
        {number(cell): count for cell, count in pushes.items()},
        tuple((name, number(step)) for name, step in STEPS.items()),
    )
    return (
        PlainSokoban(player, boxes, Warehouse(floor, goals, pushes)),
        Sokoban(number(player), frozenset(map(number, boxes)), numbered),
    )


def solve_sokoban(start):
    return solve(start, type(start).solved, heuristic=type(start).estimate)


def turned(rng):
    """Return the level, mirrored at random and with the player on another free cell."""
    rows = SOKOBAN[:: rng.choice([1, -1])].splitlines()[:: rng.choice([1, -1])]
    text = "\n".join(rows).replace("@", " ")
    place = rng.choice([place for place, mark in enumerate(text) if mark == " "])
    return text[:place] + "@" + text[place + 1 :]


def sokoban(rng):
    plain, fast = sokoban_starts(turned(rng))
    return lambda: solve_sokoban(plain), lambda: solve_sokoban(fast)


ENERGY, STOPS, DEPTH = (1, 10, 100, 1000), (0, 1, 3, 5, 7, 9, 10), 4
# The rooms of Advent of Code 2021, day 23: its example, and others that can be sorted.
ROOMS = ["BDDA CCBD BBAC DACA", "CDDC BCBD ABAA BACD", "BDDA DCBB ABAC DACC", "ADDC ACBB BBAD DACC"]


class PlainBurrow(NamedTuple):
    hall: str
    rooms: tuple[str, ...]  # Top first, without the empty places.

    def is_clear(self, origin, to):
        way = self.hall[origin + 1 : to + 1] if origin < to else self.hall[to:origin]
        return not way.strip(".")

    def changed(self, place, mark, index, room):
        rooms = self.rooms[:index] + (room,) + self.rooms[index + 1 :]  # noqa: RUF005
        return PlainBurrow(self.hall[:place] + mark + self.hall[place + 1 :], rooms)

    def successors(self):
        for place, pod in enumerate(self.hall):
            if pod != ".":
                index = "ABCD".index(pod)
                room, door = self.rooms[index], 2 + 2 * index
                if not room.strip(pod) and self.is_clear(place, door):
                    cost = (abs(place - door) + DEPTH - len(room)) * ENERGY[index]
                    yield (place, door), self.changed(place, ".", index, pod + room), cost
        for index, room in enumerate(self.rooms):
            if room.strip("ABCD"[index]):
                pod, door = room[0], 2 + 2 * index
                for place in STOPS:
                    if self.is_clear(door, place):
                        steps = abs(place - door) + DEPTH - len(room) + 1
                        cost = steps * ENERGY["ABCD".index(pod)]
                        yield (door, place), self.changed(place, pod, index, room[1:]), cost


@native
class Burrow(NamedTuple):
    hall: bytes
    rooms: tuple[bytes, ...]

    def is_clear(self, origin, to):
        way = self.hall[origin + 1 : to + 1] if origin < to else self.hall[to:origin]
        return not way.strip(b".")

    def changed(self, place, mark, index, room):
        hall = self.hall[:place] + mark + self.hall[place + 1 :]
        return Burrow(hall, replaced(self.rooms, index, room))

    def successors(self):
        for place, letter in enumerate(self.hall):
            if letter in b"ABCD":
                index, pod = b"ABCD".index(letter), bytes((letter,))
                room, door = self.rooms[index], 2 + 2 * index
                if not room.strip(pod) and self.is_clear(place, door):
                    cost = (abs(place - door) + DEPTH - len(room)) * ENERGY[index]
                    yield (place, door), self.changed(place, b".", index, pod + room), cost
        for index, room in enumerate(self.rooms):
            if room.strip(b"ABCD"[index : index + 1]):
                pod, door = room[:1], 2 + 2 * index
                for place in STOPS:
                    if self.is_clear(door, place):
                        steps = abs(place - door) + DEPTH - len(room) + 1
                        cost = steps * ENERGY[b"ABCD".index(room[0])]
                        yield (door, place), self.changed(place, pod, index, room[1:]), cost


def amphipods(rng):
    rooms, goal = rng.choice(ROOMS), "AAAA BBBB CCCC DDDD"
    plain = [PlainBurrow("." * 11, tuple(text.split())) for text in (rooms, goal)]
    fast = [Burrow(b"." * 11, tuple(text.encode().split())) for text in (rooms, goal)]
    return lambda: solve(*plain), lambda: solve(*fast)


KEYS = 26


@native
@dataclass(frozen=True)
class Keyring:
    here: int
    held: frozenset[int]
    routes: list = field(compare=False)  # From each key, and last from the entrance.

    def successors(self):
        for key, steps, needs in self.routes[self.here]:
            if key not in self.held and needs <= self.held:
                yield key, Keyring(key, self.held | {key}, self.routes), steps


def vault_routes(rng):
    """Keys lie on a random tree of corridors, some behind the doors of keys that came before."""
    paths, needs = {KEYS: {}}, {KEYS: frozenset()}
    for key in range(KEYS):
        parent = rng.choice([KEYS, *range(key)][-6:])
        paths[key] = paths[parent] | {key: rng.randint(10, 200)}
        door = {rng.randrange(key)} if key and rng.random() < 0.3 else set()
        needs[key] = needs[parent] | door | {parent} - {KEYS}

    def distance(here, key):
        return sum(steps for _, steps in paths[here].items() ^ paths[key].items())

    return [
        [(key, distance(here, key), needs[key]) for key in range(KEYS)] for here in range(KEYS + 1)
    ]


def keys_and_doors(rng):
    routes = vault_routes(rng)

    def fetches(state):
        here, held = state
        for key, steps, needs in routes[here]:
            if key not in held and needs <= held:
                yield key, (key, held | {key}), steps

    return (
        lambda: solve((KEYS, frozenset()), lambda s: len(s[1]) == KEYS, successors=fetches),
        lambda: solve(Keyring(KEYS, frozenset(), routes), lambda s: len(s.held) == KEYS),
    )


SIDE = 141


@native
@dataclass(frozen=True)
class Crucible:
    place: tuple[int, int]
    heading: tuple[int, int]
    loss: list[list[int]] = field(compare=False)

    def successors(self):
        (x, y), (right, down) = self.place, self.heading
        for dx, dy in (-down, right), (down, -right):
            lost = 0
            for length in range(1, 11):
                to = x + dx * length, y + dy * length
                if not (0 <= to[0] < SIDE and 0 <= to[1] < SIDE):
                    break
                lost += self.loss[to[1]][to[0]]
                if length >= 4:
                    yield ((dx, dy), length), Crucible(to, (dx, dy), self.loss), lost


def crucible(rng):
    grid = [[rng.randint(1, 9) for _ in range(SIDE)] for _ in range(SIDE)]
    loss = {complex(x, y): grid[y][x] for y in range(SIDE) for x in range(SIDE)}
    end = SIDE - 1, SIDE - 1

    def runs(state):
        place, heading = state
        for turn in heading * 1j, heading * -1j:
            lost = 0
            for length in range(1, 11):
                to = place + turn * length
                if to not in loss:
                    break
                lost += loss[to]
                if length >= 4:
                    yield (turn, length), (to, turn), lost

    starts = AnyOf(Crucible((0, 0), (1, 0), grid), Crucible((0, 0), (0, 1), grid))
    corner = complex(*end)
    return (
        lambda: solve(AnyOf((0j, 1 + 0j), (0j, 1j)), lambda s: s[0] == corner, successors=runs),
        lambda: solve(starts, lambda state: state.place == end),
    )


def gains(rng):
    rows = []
    for make in sokoban, amphipods, keys_and_doors, crucible:
        plain, fast = make(rng)
        first, found = timed(fast)
        while not found.stats.compiled:  # Short searches compile once they have added up.
            first, found = timed(fast)
        [(slow, expected)], [(quick, found)] = best_of(1, plain), best_of(3, fast)
        assert found.stats.compiled
        assert found.cost == expected.cost
        times = f"{slow:.2f} s", f"{quick:.3f} s", f"{slow / quick:.1f}x", f"{first - quick:.1f} s"
        rows.append([make.__name__, f"{found.stats.expanded:,}", *times])
    show(["@native", "Expanded", "Plain", "Native", "Gain (target 15x)", "First call"], *rows)


def more_goals(rng):
    """Return the seconds of searches over one grid, each with a new goal one move away."""
    grid = [[rng.randint(1, 9) for _ in range(SIDE)] for _ in range(SIDE)]

    def search(x, y):
        return solve(Crucible((x, y), (1, 0), grid), lambda state: state.place == (x, y + 4))

    while not search(0, 0).stats.compiled:
        pass
    return [timed(partial(search, *rng.choices(range(130), k=2)))[0] for _ in range(50)]


def more_levels(rng):
    """Each level is one push from solved, so that nearly all of its time is set-up."""
    seconds, process = [], psutil.Process()
    for count in range(400):
        if count == 100:
            gc.collect()
            before = process.memory_info().rss
        width = rng.randint(7, 12)
        rows = ["#" + " " * (width - 2) + "#"] * rng.randint(1, 5)
        text = "\n".join(["#" * width, "#@$.".ljust(width - 1) + "#", *rows, "#" * width])
        _, start = sokoban_starts(text)
        began = perf_counter()
        found = solve_sokoban(start)
        seconds.append(perf_counter() - began)
        assert found.stats.compiled
    gc.collect()
    growth = process.memory_info().rss - before
    show(
        ["Further searches", "Measured", "Target"],
        ["Set-up of a second Sokoban level", f"{1000 * seconds[0]:.1f} ms", "5 ms"],
        ["The same, median of 400", f"{1000 * median(seconds):.1f} ms", "5 ms"],
        ["Growth over the last 300", f"{growth / 1e6:.1f} MB", "0"],
        ["A new goal on a grid, median", f"{1000 * median(more_goals(rng)):.1f} ms", "5 ms"],
    )


if __name__ == "__main__":
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(10**6)
    warnings.simplefilter("error", NotCompiledWarning)
    print(f"Seed {seed}")
    gains(random.Random(seed))
    more_levels(random.Random(seed))
