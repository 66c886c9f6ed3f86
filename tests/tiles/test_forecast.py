"""A search of a board that cannot finish says so, and names the algorithm that would."""

from math import inf

import pytest

from nsearch import LimitReached, scramble, solve
from nsearch.cli import main
from nsearch.engine import switch


@pytest.fixture(autouse=True)
def _never_compiles(monkeypatch):
    monkeypatch.setattr(switch, "LOADING_SECONDS", inf)
    switch._usage.cache_clear()


@pytest.mark.parametrize("side", [6, 10])
def test_a_search_that_cannot_finish_says_so(side):
    with pytest.raises(LimitReached, match=r'(Years|Centuries) to go: try "reduction"'):
        solve(scramble((side, side), seed=1), max_nodes=10_000)


def test_a_search_that_will_finish_is_left_alone():
    with pytest.raises(LimitReached) as stop:
        solve("867254301", heuristic="misplaced", max_nodes=10_000)
    assert "reduction" not in str(stop.value)


def test_a_large_board_out_of_memory_is_not_sent_to_ida_star():
    with pytest.raises(LimitReached, match=r'max_memory.*"reduction"') as stop:
        solve(scramble((10, 10), seed=1), algorithm="a*", max_memory=3_000_000)
    assert "ida*" not in str(stop.value)


def test_the_command_says_so_once(tmp_path, capsys):
    boards = tmp_path / "boards.txt"
    boards.write_text(f"{scramble((6, 6), seed=1)}\n\n{scramble((6, 6), seed=2)}\n")
    assert main(["solve", str(boards), "--max-nodes", "10000"]) == 4
    [line] = capsys.readouterr().err.splitlines()
    assert "--algorithm reduction" in line


def test_the_first_iterations_of_an_easy_24_puzzle_raise_no_alarm():
    korf_felner_44 = "8 12 18 3 2 11 10 22 24 17 1 13 23 4 20 16 6 15 9 21 19 5 14 0 7"
    with pytest.raises(LimitReached) as stop:
        solve(korf_felner_44, "blank-first", max_nodes=100_000)
    assert "reduction" not in str(stop.value)


def test_a_search_that_is_stopped_before_it_shows_growth_still_names_reduction():
    with pytest.raises(LimitReached, match='"reduction"'):
        solve(scramble((12, 12), seed=1), max_nodes=0)
