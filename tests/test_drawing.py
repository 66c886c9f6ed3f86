"""Pictures, read back as a viewer would read them."""

import json
import shutil
import subprocess
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest

from nsearch import Board, solve
from nsearch.drawing import SearchTree, board_svg

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = '</text><script>alert("x")</script> & \\N \\'


def value_at(element, time):
    """Play an element's animation to a fraction of the loop at which nothing is moving."""
    for child in element:
        if child.tag.startswith(f"{SVG}animate"):
            times = list(map(float, child.get("keyTimes").split(";")))
            assert times == sorted(times)
            assert times[0] == 0
            keyframes = zip(times, child.get("values").split(";"), strict=True)
            return [value for start, value in keyframes if start <= time][-1]
    return element.get("transform", "").removeprefix("translate(").removesuffix(")")


def tiles_at(picture, time):
    places = {}
    for group in ElementTree.fromstring(picture).iter(f"{SVG}g"):
        if group.get("transform"):
            x, y = map(int, value_at(group, time).split())
            places[y // 56, x // 56] = int(group.find(f"{SVG}text").text)
    return places


def texts_at(picture, time):
    groups = ElementTree.fromstring(picture).iter(f"{SVG}g")
    shown = [g for g in groups if g.get("visibility") and value_at(g, time) == "visible"]
    return [text.text for group in shown for text in group.iter(f"{SVG}text")]


def tiles_of(board):
    return {divmod(cell, board.shape[1]): tile for cell, tile in enumerate(board.tiles) if tile}


def rest_after(step, solution):
    return (3 + step - 0.1) / (len(solution.moves) + 6)


def solve_with_markup(**options):
    moves = {"start\n\0": [(MARKUP, MARKUP, 1)], MARKUP: []}
    return solve("start\n\0", MARKUP, successors=moves.get, **options)


def test_board_in_a_notebook():
    board = Board("412/503")
    assert tiles_at(board._repr_svg_(), 0) == tiles_of(board)


@pytest.mark.parametrize("start", ["412/503", "867254301", "123456780"])
def test_the_animation_shows_every_state(start):
    solution = solve(start)
    picture = solution._repr_svg_()
    for step, board in enumerate(solution.states):
        assert tiles_at(picture, rest_after(step, solution)) == tiles_of(board)
        (caption,) = texts_at(picture, rest_after(step, solution))
        assert caption == f"{step}/{solution.cost} {('start', *solution.moves)[step]}"


def test_a_custom_state_stays_text(tmp_path):
    solution = solve_with_markup()
    solution.save_svg(tmp_path / "route.svg")
    picture = (tmp_path / "route.svg").read_text(encoding="utf-8")
    assert "<script" not in picture
    assert texts_at(picture, 0) == ["start", "\ufffd", "0/1 start"]
    assert texts_at(picture, 1) == [MARKUP, f"1/1 {MARKUP}"]


def test_a_long_solution_is_not_drawn():
    solution = solve(0, 10_001, successors=lambda number: [("+", number + 1, 1)])
    assert solution._repr_svg_() is None
    with pytest.raises(ValueError, match="limited to 10,000 moves"):
        solution.svg()


def test_the_picture_in_the_manual_is_current():
    path = Path(__file__).parents[1] / "docs/images/solution.svg"
    solution = solve("1 2 4 8/9 6 3 7/10 5 0 12/13 15 11 14")
    assert path.read_text(encoding="utf-8") == solution.svg()


@pytest.mark.parametrize("algorithm", ["a*", "ida*", "bfs"])
def test_tree_marks_the_route(algorithm):
    tree = SearchTree()
    solution = solve("283104765", "spiral", algorithm, observer=tree)
    lines = tree.dot().splitlines()
    edges = [line for line in lines if "->" in line]
    assert len(edges) == sum("g=" in line for line in lines) - 1
    route = [
        edge.split('"')[1].strip().removesuffix("\\l") for edge in edges if "penwidth=3" in edge
    ]
    assert tuple(route) == solution.moves


def test_tree_gives_g_h_and_f():
    tree = SearchTree()
    solve("283104765", "spiral", "a*", heuristic="misplaced", observer=tree)
    assert r"#1\l2 8 3\l1 _ 4\l7 6 5\lg=0 h=3 f=3\l" in tree.dot()
    assert r"2 8 3\l1 4 _\l7 6 5\lg=1 h=4 f=5\l" in tree.dot()


def test_a_large_tree_is_cut_short():
    tree = SearchTree(max_nodes=5)
    solve("283104765", "spiral", "bfs", observer=tree)
    assert tree.dot().count("g=") == 5
    assert "more nodes are not shown" in tree.dot()


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_shows_a_custom_state_as_text(tmp_path):
    tree = SearchTree()
    solve_with_markup(observer=tree)
    tree.save(tmp_path / "tree.dot")
    drawn = json.loads(subprocess.check_output(["dot", "-Tjson", tmp_path / "tree.dot"]))
    parts = [*drawn["objects"], *drawn["edges"]]
    texts = [each["text"].strip() for part in parts for each in part["_ldraw_"] if "text" in each]
    assert texts.count(MARKUP) == 2


def test_a_board_is_drawn_from_its_text():
    labels = ElementTree.fromstring(board_svg("3 1/0 2")).iter(f"{SVG}text")
    assert sorted(label.text for label in labels) == ["1", "2", "3"]


@pytest.mark.parametrize("cost", [Fraction(1, 3), Decimal("0.25"), 10**18 + 1])
def test_a_tree_writes_exact_costs_in_full(cost):
    tree = SearchTree()
    solve(0, 1, successors=lambda n: [("up", n + 1, cost)], observer=tree)
    assert f"g={cost} h=0 f={cost}" in tree.dot()
