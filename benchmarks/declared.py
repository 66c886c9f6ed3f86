"""Declared puzzles beside twsearch, each with one thread and 64 MB, on the same fresh scrambles.

    python benchmarks/declared.py PATH_TO_TWSEARCH [ROW ...] [--seed N] [--deep]

twsearch is told each puzzle's pieces, orientations and rotations. nsearch has only the moves.
A solve is timed without the filling of tables, which nsearch does first and twsearch as it sees
fit. The rows of rings time everything from nothing. twsearch's times for a solve are its own.
"""

import argparse
import gc
import os
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean, mean

import numpy as np
from harness import show, timed

from nsearch import solve
from nsearch.puzzles import PermutationPuzzle, cycles, pocket_cube, rubiks_cube, topspin

FACES = {"U": (0, 1, 0), "R": (1, 0, 0), "F": (0, 0, 1)}
FACES |= {"D": (0, -1, 0), "L": (-1, 0, 0), "B": (0, 0, -1)}
RANDOM = 300  # Moves that leave any of these puzzles as good as random.
G1 = "U U2 U' D D2 D' R2 L2 F2 B2"


@dataclass
class Definition:
    """A puzzle for twsearch. A set lists its pieces, and a piece its cells in turning order."""

    sets: list
    moves: dict
    rotations: list = field(default_factory=list)
    colours: str = ""

    def text(self):
        lines = ["Name benchmark"]
        lines += [f"Set S{n} {len(each)} {len(each[0])}" for n, each in enumerate(self.sets)]
        lines.append("Solved")
        for n, pieces in enumerate(self.sets):
            names = [self.colours.index(each) for each in self.colours] or range(len(pieces))
            lines += [f"S{n}", " ".join(str(sorted(set(names)).index(m) + 1) for m in names)]
        lines.append("End")
        rotations = {f"{chr(ord('A') + n)}v": move for n, move in enumerate(self.rotations)}
        for name, move in (self.moves | rotations).items():
            lines.append(f"MoveTransformation {name}")
            for n, pieces in enumerate(self.sets):
                at = {c: (p, o) for p, piece in enumerate(pieces) for o, c in enumerate(piece)}
                sources = [at[move[piece[0]]] for piece in pieces]
                lines += [f"S{n}", *(" ".join(map(str, row)) for row in zip(*sources, strict=True))]
            lines.append("End")
        return "\n".join(lines) + "\n"


class Solid:
    """The stickers of a cube whose pieces have some numbers of stickers each."""

    def __init__(self, *sizes):
        self.stickers, self.sets = [], []
        for size in sizes:
            self.sets.append([])
            for place in product((-1, 0, 1), repeat=3):
                faces = [face for face in FACES.values() if np.dot(face, place) == 1]
                if len(faces) == size:
                    faces = faces[::-1] if size == 3 and np.linalg.det(faces) < 0 else faces
                    self.sets[-1].append(range(len(self.stickers), len(self.stickers) + size))
                    self.stickers += [(place, face) for face in faces]

    def turn(self, axis, order, whole=False):
        """Turn clockwise the pieces on one side of the centre, or the whole solid."""
        unit, angle = np.array(axis) / np.linalg.norm(axis), 2 * np.pi / order

        def source(point):
            along = np.dot(point, unit) * unit
            turned = along + (point - along) * np.cos(angle) + np.cross(unit, point) * np.sin(angle)
            return tuple(np.rint(turned))

        return [
            self.stickers.index((source(place), source(face)))
            if whole or np.dot(place, axis) > 0
            else cell
            for cell, (place, face) in enumerate(self.stickers)
        ]

    def definition(self, axes, order, *rotations):
        moves = {name: self.turn(axis, order) for name, axis in axes.items()}
        return Definition(self.sets, moves, [self.turn(*each, whole=True) for each in rotations])


def faces(names):
    return {name: FACES[name] for name in names}


def pocket():
    return pocket_cube(), Solid(3).definition(faces("URF"), 4, ((1, 1, 1), 3))


def skewb():
    solid = Solid(3, 1)
    axes = {"U": (1, 1, 1), "R": (1, -1, -1), "L": (-1, 1, -1), "B": (-1, -1, 1)}
    theirs = solid.definition(axes, 3, ((1, 1, 1), 3), ((0, 1, 0), 2))
    return PermutationPuzzle(theirs.moves, [face for _, face in solid.stickers]), theirs


def two_faces():
    ours = rubiks_cube().using("U U' U2 R R' R2")
    return ours, Solid(3, 2).definition(faces("UR"), 4, ((1, 1, 0), 2))


def cube():
    return rubiks_cube(), Solid(3, 2).definition(faces(FACES), 4, ((0, 1, 0), 4), ((1, 0, 0), 4))


def spin(size):
    moves = {f"T{chr(ord('A') + int(name))}": move for name, move in topspin(size).moves.items()}
    rotations = [cycles(size, range(size)), range(size)[::-1]]
    theirs = Definition([[[cell] for cell in range(size)]], moves, rotations)
    return PermutationPuzzle(moves, range(size)), theirs


def rings(length):
    """Two rings that cross twice, a quarter of the way round, with two colours each."""
    size, apart, half = 2 * length - 2, length // 4, length // 2
    right = [apart, *range(length, length + apart - 1), 0, *range(length + apart - 1, size)]
    moves = {"L": cycles(size, range(length)), "R": cycles(size, right)}
    colours = "a" * half + "b" * half + "c" * (half - 1) + "d" * (half - 1)
    theirs = Definition([[[cell] for cell in range(size)]], moves, colours=colours)
    return PermutationPuzzle(moves, colours), theirs


def scramble(puzzle, length, rng):
    """Return moves of which none merges with or undoes a recent one."""
    moves, state = [], puzzle.goal
    near = [{state}]
    while len(moves) < length:
        child = state.after(move := rng.choice(list(puzzle.moves)))
        if not any(child in each for each in near[-4:]):
            moves.append(move)
            near.append({state, *(each for _, each, _ in state.successors())})
            state = child
    return moves


def run_twsearch(binary, definition, options, scrambles=()):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "puzzle.tws")
        path.write_text(definition.text())
        command = [binary, "-t", "1", "-M", "64", "--nowrite", *options, path]
        text = "".join(" ".join(moves) + "\n" for moves in scrambles)
        run = partial(subprocess.run, input=text, capture_output=True, text=True, check=True)
        seconds, done = timed(partial(run, command))
    return seconds, done.stdout


def solves(make, lengths, depths, arguments, rng):
    """`depths` has the least depth of twsearch's table, and the deepest that fits or helps."""
    puzzle, definition = make()
    scrambles = [scramble(puzzle, length, rng) for length in lengths]
    options = ["--startprunedepth", str(depths[arguments.deep])] if depths else ["-q"]
    whole, output = run_twsearch(arguments.twsearch, definition, ["-s", *options], scrambles)
    found = re.findall(r"Found 1 solution max depth (\d+) .* in (\S+) rate", output)
    filling = re.findall(r"(?:Filling depth|Demoting).* in (\S+)", output.partition("Solving")[2])
    theirs = sum(float(seconds) for _, seconds in found) - sum(map(float, filling))
    tables = timed(puzzle.prepare)[0] if depths else 0
    starts = [puzzle.goal.after(*moves) for moves in scrambles]
    gc.collect()  # Else a solve may pay for the garbage of making the scrambles.
    runs = [timed(partial(solve, start)) for start in starts]
    assert [solution.cost for _, solution in runs] == [int(depth) for depth, _ in found]
    assert all(solution.states[-1] == puzzle.goal for _, solution in runs)
    ours = sum(seconds for seconds, _ in runs)
    if not depths:
        return whole, ours, "in all"
    return theirs / len(runs), ours / len(runs), f"tables {whole - theirs:.2f} s and {tables:.2f} s"


LAYERS = """
import time
from nsearch import layers
from nsearch.puzzles import pocket_cube, topspin
from nsearch.runtime.memory import used_memory
for _ in layers({small}.goal): pass
idle, began = used_memory(), time.perf_counter()
counts, sizes = zip(*((len(layer), used_memory()) for layer in layers({large}.goal)))
print(time.perf_counter() - began, (max(sizes) - idle) / 1e6, *counts)
"""


def count_layers(make, small, large, arguments, rng):
    """A smaller puzzle of the same kind goes first, to load the compiled code."""
    _, definition = make()
    definition.rotations = []  # With them, twsearch would count classes of states.
    theirs, output = run_twsearch(arguments.twsearch, definition, ["-g"])
    script = LAYERS.format(small=small, large=large)
    ours, megabytes, *counts = subprocess.check_output([sys.executable, "-c", script]).split()
    expected = [int(count) for count in re.findall(r"Dist \d+ cnt (\d+)", output)]
    assert list(map(int, counts)) == list(filter(None, expected))
    return theirs, float(ours), f"{float(megabytes):.0f} MB above idle"


ROWS = {
    "2x2x2": partial(solves, pocket, [RANDOM] * 200, (3, 9)),
    "skewb": partial(solves, skewb, [RANDOM] * 200, (3, 8)),
    "RU": partial(solves, two_faces, [RANDOM] * 200, (3, 14)),
    "cube13": partial(solves, cube, [13] * 20, (8, 8)),
    "cube14": partial(solves, cube, [14] * 6, (8, 8)),
    "topspin16": partial(solves, partial(spin, 16), [RANDOM, RANDOM + 1] * 8, (3, 9)),
    "topspin20": partial(solves, partial(spin, 20), [16, 17] * 2, (3, 9)),
    "rings20": partial(solves, partial(rings, 20), [8, 12, 16, 20, 24] * 3, None),
    "rings12": partial(solves, partial(rings, 12), [RANDOM] * 20, None),
    "layers2x2x2": partial(count_layers, pocket, "pocket_cube('quarter-turn')", "pocket_cube()"),
    "layers11": partial(count_layers, partial(spin, 11), "topspin(10)", "topspin(11)"),
}


def in_stages(state, oriented):
    routes = []
    for first in state.puzzle.moves:
        moves = (first, *solve(state.after(first), oriented).moves)
        routes.append(moves + solve(state.after(*moves).using(G1)).moves)
    return min(routes, key=len)


def stages(rng):
    puzzle = rubiks_cube()
    sides = "".join(f"....{face}..{face}." for face in "RF"), "....L..L. ....B..B."
    cross = puzzle.pattern(f"......... {sides[0]} .D.DDD.D. {sides[1]}")
    oriented = puzzle.pattern(("[UD]" * 9 + "." * 9 + "...[FB].[FB]...") * 2)
    tables, _ = timed(
        lambda: (puzzle.prepare(cross), puzzle.prepare(oriented), puzzle.using(G1).prepare())
    )
    states = [puzzle.random_state(rng.getrandbits(32)) for _ in range(20)]
    crosses = [timed(partial(solve, state, cross))[0] for state in states]
    seconds, routes = zip(*(timed(partial(in_stages, s, oriented)) for s in states), strict=True)
    assert all(s.after(*route) == puzzle.goal for s, route in zip(states, routes, strict=True))
    lengths = list(map(len, routes))
    show(
        ["20 random cubes", "Mean", "Most", "Target"],
        ["The cross", f"{1000 * mean(crosses):.2f} ms", f"{1000 * max(crosses):.2f} ms", "10 ms"],
        ["In stages", f"{mean(seconds):.2f} s", f"{max(seconds):.2f} s", "1 s"],
        ["Moves", f"{mean(lengths):.1f}", max(lengths), 25],
        ["Tables", f"{tables:.1f} s", "", ""],
    )


EASY = """
import time; began = time.perf_counter()
from random import Random
from nsearch import solve
from nsearch.puzzles import PermutationPuzzle, cycles, rubiks_cube, topspin
lines = [range(n * 16, n * 16 + 16) for n in range(16)] + [range(n, 256, 16) for n in range(16)]
torus = {{str(n): cycles(256, line) for n, line in enumerate(lines)}}
puzzle = {puzzle}
solve(puzzle.goal.after(*Random({seed}).sample(list(puzzle.moves), 4)))
print(time.perf_counter() - began)
"""


def easy(rng):
    rows = []
    puzzles = "PermutationPuzzle(torus, range(256))", "PermutationPuzzle(torus, 'abcd' * 64)"
    for puzzle in "rubiks_cube()", *puzzles, "topspin(256)":
        script = EASY.format(puzzle=puzzle, seed=rng.getrandbits(32))
        seconds = float(subprocess.check_output([sys.executable, "-c", script]))
        rows.append([puzzle, f"{seconds:.2f} s", "0.5 s"])
    show(["Four moves from the goal, in a new process", "With imports", "Target"], *rows)


def main():
    others = {"easy": easy, "stages": stages}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("twsearch")
    parser.add_argument("rows", nargs="*", help=f"of {', '.join([*ROWS, *others])}")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--deep", action="store_true", help="fill twsearch's tables first too")
    arguments = parser.parse_args()
    chosen = arguments.rows or [*ROWS, *others]
    if unknown := set(chosen) - {*ROWS, *others}:
        parser.error(f"unknown rows: {', '.join(sorted(unknown))}")
    print(f"Seed {arguments.seed}", flush=True)
    rng, rows, ratios = random.Random(arguments.seed), [], []
    for name in filter(others.__contains__, chosen):
        others[name](rng)
    topspin(5, memory=0).prepare()  # Compiling is not timed.
    for name in filter(ROWS.__contains__, chosen):
        theirs, ours, note = ROWS[name](arguments, rng)
        ratios += [] if name.startswith("layers") else [theirs / ours]
        times = (f"{1000 * seconds:,.3f} ms" for seconds in (theirs, ours))
        rows.append([name, *times, f"{theirs / ours:.1f}x", note])
    mean_row = ["Solves, geometric mean", "", "", f"{geometric_mean(ratios or [1]):.1f}x", ""]
    show(["Row", "twsearch", "nsearch", "Gain", ""], *rows, *[mean_row] * bool(ratios))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NSEARCH_CACHE_DIR"] = cache
        main()
