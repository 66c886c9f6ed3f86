import multiprocessing
import pickle

import pytest

from nsearch import Board, SearchError, solve
from nsearch.puzzles.tiles import verify

INTERRUPT = """
import psutil
from contextlib import suppress

def ctrl_c():
    signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
{arrange}
with suppress(KeyboardInterrupt):
    {call}
    print("not interrupted")
again = {again}
for thread in threading.enumerate():
    if thread.name == "nsearch-compiler":  # It has done its last job, and is ending.
        thread.join(10)
print(threading.active_count(), psutil.Process().children(), again)
"""
ONCE_THREADED = """
from nsearch.runtime import workers
from nsearch.engine import sharing
def interrupted(futures, first_done=workers.first_done):
    workers.first_done = sharing.first_done = first_done
    assert threading.active_count() > 1
    ctrl_c()
twelve()
workers.first_done = sharing.first_done = interrupted
"""


def test_ctrl_c_while_compiling(bare):
    call = "probe.call(probe.double, 21)"
    script = INTERRUPT.format(arrange='at("compiling", ctrl_c, 3)', call=call, again=call)
    assert bare(script) == "1 [] 42"


@pytest.mark.parametrize(
    ("arrange", "call"),
    [
        ('at("loading the compiler", ctrl_c, 3)', "twelve()"),
        ('at("building tables", ctrl_c, 40)', "twelve()"),
        (ONCE_THREADED, 'solve(FAR, "blank-first", heuristic="manhattan", threads=3)'),
        (
            ONCE_THREADED,
            "list(solve_many([climb(Board(range(16)), 30, 0)[0], *[FAR] * 9], 'blank-first',"
            " heuristic='manhattan', threads=3))",
        ),
    ],
    ids=["importing", "building", "searching", "solving many"],
)
def test_ctrl_c_leaves_nothing_running(python, arrange, call):
    worth = "import nsearch.api.solve_many; nsearch.api.solve_many.WORTH_A_THREAD = 0\n"
    assert (
        python(worth + INTERRUPT.format(arrange=arrange, call=call, again="twelve()")) == "1 [] 17"
    )


def test_an_unfinished_stream_does_not_hold_up_the_exit(python):
    script = """
        starts = [KORF_5, KORF_5, FAR, FAR]
        results = solve_many(starts, "blank-first", heuristic="manhattan", threads=2)
        print(next(results).cost, next(results).cost)
    """
    assert python(script) == "56 56"


@pytest.mark.parametrize("before", ["", "twelve()"], ids=["cold", "warm"])
def test_a_thread_may_search_after_the_main_one_has_ended(python, before):
    script = f"""
        {before}
        def late():
            threading.main_thread().join()
            print(solve(KORF_5, "blank-first", heuristic="manhattan", threads=2).cost)
        threading.Thread(target=late).start()
    """
    assert python(script) == "56"


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_a_new_process_after_threads_have_run(python, method):
    script = f"""
        from functools import partial
        from multiprocessing import get_context
        search = partial(solve, KORF_5, "blank-first", heuristic="manhattan", threads=2)
        here = search()
        with get_context({method!r}).Pool(1) as pool:
            print(pool.apply(search) == here == search())
    """
    assert python(script) == "True"


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_fork_while_another_thread_compiles(bare):
    script = """
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        compiling = threading.Event()
        at("compiling", compiling.set)
        threading.Thread(target=probe.call, args=(probe.double, 1)).start()
        compiling.wait()
        if os.fork() == 0:
            os._exit(probe.call(probe.double, 21, timeout=60))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert bare(script) == "42"


@pytest.mark.parametrize("options", [{}, {"heuristic": "pattern-database"}, {"algorithm": "a*"}])
def test_a_solution_survives_pickling(options):
    solution = solve("283104765", "spiral", **options)
    copy = pickle.loads(pickle.dumps(solution))
    assert (copy, copy.states, copy.stats) == (solution, solution.states, solution.stats)


def test_a_board_and_its_heuristic_survive_pickling():
    board, goal = Board("12/03/54"), Board("12/34/50")
    copy, h = pickle.loads(pickle.dumps((board, board.heuristic(goal, "pattern-database"))))
    assert (copy, hash(copy), copy.shape, h(copy)) == (board, hash(board), (3, 2), 2)


@pytest.mark.parametrize(
    "fail",
    [
        lambda: solve("213456780"),
        lambda: solve("867254301", max_nodes=9),
        lambda: solve([1, 2, 3, 4, 0, 5]),
        lambda: solve("113456780"),
        lambda: verify("123456708", "L"),
    ],
)
def test_an_error_survives_pickling(fail):
    with pytest.raises((SearchError, ValueError)) as raised:
        fail()
    error = raised.value
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
