"""`compare_heuristics`."""

import sys
from functools import partial
from statistics import fmean

import pytest
from checking import broken

from nsearch import Board, solve
from nsearch.testing import compare_heuristics

GOAL = Board("1 2 3/4 5 0")
STARTS = ["4 5 0/1 2 3", "4 1 2/5 0 3"]
TRUTH = broken.breadth_first(GOAL)
WITH_BLANK = partial(broken.misplaced_with_blank, goal=GOAL)


@pytest.fixture(scope="module")
def comparison():
    heuristics = {
        "none": lambda board: 0,
        "blank": WITH_BLANK,
        "m": "manhattan",
        "same": "manhattan",
    }
    return compare_heuristics(heuristics, GOAL, starts=STARTS)


def test_figures_match_their_definitions(comparison):
    score = comparison["m"]
    ratios = [broken.manhattan(board, GOAL) / d for board, d in TRUTH.items() if d]
    assert score.accuracy == pytest.approx(fmean(ratios))
    assert score.dominates == comparison["blank"].dominates == ("none",)
    assert comparison["none"].dominates == ()
    assert comparison["blank"].overestimates == sum(WITH_BLANK(b) > d for b, d in TRUTH.items())
    alone = [solve(start, GOAL, "a*", heuristic="manhattan") for start in STARTS]
    assert score.searches.expanded == sum(found.stats.expanded for found in alone)
    assert 1 < score.branching < comparison["none"].branching
    assert "all 360 solvable states" in str(comparison)


def test_the_plot_shows_mean_h_against_distance(comparison, tmp_path):
    pytest.importorskip("matplotlib")
    (axes,) = comparison.plot(tmp_path / "h.png").axes
    line = next(line for line in axes.lines if line.get_label() == "m")
    means = [fmean(broken.manhattan(b, GOAL) for b in TRUTH if TRUTH[b] == d) for d in range(22)]
    assert list(line.get_xdata()) == list(range(22))
    assert list(line.get_ydata()) == pytest.approx(means)
    assert (tmp_path / "h.png").read_bytes().startswith(b"\x89PNG")


def test_plotting_names_its_extra(comparison, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(ModuleNotFoundError, match=r"nsearch\[plot\]"):
        comparison.plot()


def test_a_large_space_is_sampled():
    comparison = compare_heuristics(["misplaced", "linear-conflict"], starts=2, max_nodes=300)
    assert comparison["linear-conflict"].dominates == ("misplaced",)
    assert comparison["misplaced"].branching is None
    assert "0/2" in str(comparison)
    assert "a sample of" in str(comparison)


def test_a_custom_puzzle_with_a_dead_end():
    moves = {2: [("on", 1, 0.5), ("off", -1, 1)], 1: [("on", 0, 0.5)], 0: [], -1: []}
    comparison = compare_heuristics({"h": lambda n: n / 4}, 0, start=2, successors=moves.get)
    assert comparison["h"].accuracy == 0.5
    assert sorted(found.cost for found in comparison["h"].searches.solutions) == [0.5, 1]


@pytest.mark.parametrize(
    ("heuristics", "words"),
    [([], "no heuristics"), ([lambda board: 0, lambda board: 1], "same name")],
)
def test_bad_input(heuristics, words):
    with pytest.raises(ValueError, match=words):
        compare_heuristics(heuristics, GOAL)
