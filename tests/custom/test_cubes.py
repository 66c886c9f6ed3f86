"""The shipped cubes, against facts that are known about them."""

import pickle
from itertools import islice, permutations
from random import Random

import pytest

from nsearch import Unsolvable, layers, solve
from nsearch.puzzles import pocket_cube, rubiks_cube

CUBES = pytest.mark.parametrize("cube", [pocket_cube(), rubiks_cube()], ids=["2x2x2", "3x3x3"])


def test_a_solved_pocket_cube_held_another_way_needs_no_moves():
    cube = pocket_cube()
    state = cube.state("UUUUBBBBRRRRDDDDFFFFLLLL")
    assert solve(state).moves == solve(state, cube.goal).moves == ()


@CUBES
def test_any_six_colours_name_the_same_cube(cube):
    for seed, colours in enumerate([*islice(permutations("URFDLB"), 0, None, 37), "wrgyob"]):
        state, paint = cube.random_state(seed), dict(zip("URFDLB", colours, strict=True))
        assert cube.state([paint[sticker] for sticker in state.pieces]) == state


def test_a_pocket_cube_is_solved_whichever_corner_is_at_the_back():
    """The corners of a 3x3x3 cube are a pocket cube that all six faces turn."""
    large, small, rng = rubiks_cube(), pocket_cube(), Random(1)

    def corners(state):
        return [state.pieces[face + at] for face in range(0, 54, 9) for at in (0, 2, 6, 8)]

    for _ in range(20):
        start = large.goal.after(*rng.choices(list(large.moves), k=4))
        moves = solve(small.state(corners(start))).moves
        stickers = corners(start.after(*moves))
        assert len(moves) <= 4
        assert all(len(set(stickers[at : at + 4])) == 1 for at in range(0, 24, 4))


@CUBES
def test_stickers_that_no_cube_has(cube):
    text = "".join(cube.goal.pieces)
    with pytest.raises(ValueError, match=f"has {len(text)} cells, not {len(text) - 1}"):
        cube.state(text[1:])
    with pytest.raises(ValueError, match="7 colours"):
        cube.state("x" + text[1:])
    with pytest.raises(Unsolvable):
        solve(cube.state(text[-1] + text[1:-1] + text[0]))


def test_the_large_cube_has_its_known_order_and_turns():
    cube = rubiks_cube()
    assert cube.goal.rank_count() == 43_252_003_274_489_856_000
    assert [len(layer) for layer in islice(layers(cube.goal), 4)] == [1, 18, 243, 3240]
    assert cube.goal.after("R") == cube.state(
        "UUFUUFUUF RRRRRRRRR FFDFFDFFD DDBDDBDDB LLLLLLLLL UBBUBBUBB"
    )
    superflip = cube.goal.after("U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2")
    assert superflip == cube.state("UBULURUFU RURFRBRDR FUFLFRFDF DFDLDRDBD LULBLFLDL BUBRBLBDB")
    assert len(cube.group.symmetries) == 48


@CUBES
def test_a_pickled_cube_still_reads_colours(cube):
    copy = pickle.loads(pickle.dumps(cube))
    assert copy.state("".join(cube.goal.pieces).lower()) == cube.goal
