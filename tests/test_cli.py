"""The `nsearch` command."""

import errno
import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from doctest import ELLIPSIS, NORMALIZE_WHITESPACE, OutputChecker
from pathlib import Path

import pytest

from nsearch import Board, __version__, solve_many
from nsearch.cli import main
from nsearch.puzzles.tiles import read_boards

COMMAND = [sys.executable, "-m", "nsearch"]
MIXED = "123456708\n123456788\n213456780\n867254301\n123456780\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or a POSIX shell")


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(arguments, typed="", terminal=False):
        stdin = io.TextIOWrapper(io.BytesIO(typed.encode()))
        monkeypatch.setattr(stdin, "isatty", lambda: terminal)
        monkeypatch.setattr(sys, "stdin", stdin)
        try:
            code = main(shlex.split(arguments))
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ("solve 283104765 --goal spiral", "4 moves (optimal): U L D R"),
        ("solve 2 8 3 1 0 4 7 6 5 -g 123804765 --notation number", "4 moves (optimal): 8 2 1 8"),
        ("solve 123456708 --frontier fifo --visited hash-chain", "1 move (optimal): R"),
        ("solve 123456708 -a weighted-a* --weight 3", "1 move (at most 3.0 x optimal): R"),
        ("solve 123456780", "0 moves (optimal)"),
        ("solve 123405 --shape 2x3", "1 move (optimal): R"),
        ("solve 123450 --goal 12/34/05", "1 move (optimal): L"),
        ("solve '1 0 2 3' --shape 1x4 --notation compact", "2 moves (optimal): R2"),
        ("verify 283104765 D R U L -g spiral --notation tile", "solved in 4 moves"),
        ("solve 123405786 -a bidirectional-a*", "2 moves (optimal): R D"),
        ("solve 1234#5786", "2 moves (optimal): R D"),
        ("solve 1 2 3 4 -1 5 7 8 6", "2 moves (optimal): R D"),
        ("solve ABCD/EFGH/IJKL/MN_O --goal ABCD/EFGH/IJKL/M_NO", "1 move (optimal): L"),
        ("solve 283104765 123804765 --pairs", "4 moves (optimal): U L D R"),
        ("solve 'start: 283104765 goal: spiral'", "4 moves (optimal): U L D R"),
        ("--version", f"nsearch {__version__}"),
    ],
)
def test_solved(run, arguments, output):
    assert run(arguments) == (0, f"{output}\n", "")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("solve 812043765", 3, "parity.*can reach 'spiral'"),
        ("solve 867254301 --max-nodes 5", 4, "limit reached"),
        ("solve 867254301 --max-nodes 1.5", 2, "expected a whole number"),
        ("solve 867254301 --max-nodes 1,5", 2, "expected a whole number"),
        ("solve 867254301 --max-nodes=-1", 2, "expected a whole number"),
        ("solve 867254301 --max-nodes 1e999", 2, "expected a whole number"),
        ("solve 867254301 --timeout 0", 4, "limit reached"),
        ("solve 123456788", 2, "tile 8 is repeated"),
        ("solve 123450", 2, "2x3 or 3x2"),
        ("solve 283104765 123804765", 2, "goal after --goal"),
        ("solve boards.txt", 2, "cannot read boards.txt"),
        ("solve my_boards", 2, "cannot read my_boards"),
        ("solve ABCD/EFGH/IJKL/MNN_", 2, "tile 14 is repeated"),
        ("solve ABCDEFGHIJKLMN_", 2, "15 cells make no square"),
        ("solve .", 2, "cannot read"),
        ("solve 123456708 --goal snail", 2, "unknown goal"),
        ("solve 123456708 --goal goal1.txt", 2, "cannot read goal1.txt"),
        ("solve 123456708 --goal 12/30", 2, "the shapes differ"),
        ("solve 123456708 -a quick", 2, r"choose from .*'ida\*'"),
        ("solve 123456708 --heuristic near", 2, "choose from .*'manhattan'"),
        ("solve 123456708 --shape square", 2, "ROWSxCOLUMNS"),
        ("solve 123456708 --svg no/such/folder.svg", 2, "no/such/folder.svg"),
        ("solve -", 2, "no board found"),
        ("scramble --shape 99x99", 2, "1 to 32 rows"),
        ("verify 123456708 L", 1, "the moves lead to"),
        ("verify 123456708 D", 1, "move 1: the blank cannot go D"),
        ("verify 123456708 Q", 2, "'q' is not a move"),
        ("verify - -", 2, "no board found"),
        ("compare 123456788", 2, "tile 8 is repeated"),
        ("", 2, "usage"),
    ],
)
def test_failure(run, arguments, code, message):
    found, _, errors = run(arguments)
    assert found == code
    assert re.search(message, errors)


@pytest.mark.parametrize("count", ["1200", "1.2e3", "12E2", "1_200", "1,200"])
def test_a_count_as_people_type_it(run, count):
    assert "max_nodes=1200 " in run(f"solve 867254301 -a bfs --max-nodes {count}")[2]


def test_a_file_keeps_every_result_in_order(run):
    code, output, _ = run("solve --max-nodes 50", MIXED)
    assert code == 2
    assert [line.split(": ")[:2] for line in output.splitlines()] == [
        ["board 1", "1 move (optimal)"],
        ["board 2", "bad input"],
        ["board 3", "unsolvable"],
        ["board 4", "limit reached"],
        ["board 5", "0 moves (optimal)"],
    ]


def test_json(run):
    _, output, errors = run("solve - --json --max-nodes 50", MIXED)
    solved, bad, unsolvable, stopped, _ = map(json.loads, output.splitlines())
    assert (solved["cost"], solved["moves"], solved["guarantee"]) == (1, ["R"], "optimal")
    assert solved["stats"]["expanded"] == 1
    assert (bad["status"], bad["error"][:7]) == ("bad-input", "line 2:")
    assert (unsolvable["status"], unsolvable["cost"]) == ("unsolvable", None)
    assert 0 < stopped["lower_bound"] <= 31
    assert not errors


def test_several_files_and_a_goal_file(run):
    Path("a.txt").write_text("1 2 3 4 0 5", encoding="utf-16")
    Path("goal.csv").write_text("1;2;3\n4;5;")
    code, output, _ = run("solve missing.txt a.txt --goal goal.csv")
    assert code == 2
    assert output.splitlines()[1] == "a.txt: 1 move (optimal): R"


def test_a_file_with_a_goal_has_one_answer(run):
    Path("a.txt").write_text("start:\n2 8 3\n1 0 4\n7 6 5\ngoal:\n1 2 3\n8 0 4\n7 6 5\n")
    assert run("solve a.txt") == (0, "4 moves (optimal): U L D R\n", "")
    assert run("solve a.txt --goal spiral")[0] == 0
    assert run("solve 123084765 --goal a.txt")[1] == "1 move (optimal): R\n"
    assert run("verify a.txt ULDR")[1] == "solved in 4 moves\n"
    assert re.search(r"bfs +1/1 +4 ", run("compare a.txt -a bfs")[1])
    code, _, errors = run("solve a.txt --goal blank-first")
    assert code == 2
    assert "another goal is given" in errors


def test_pairs_as_a_judge_gives_them(run):
    _, output, _ = run("solve --pairs --json", "2\n12X453786\n12345678X\n564178X23\n7568X4123\n")
    assert [json.loads(line)["cost"] for line in output.splitlines()] == [2, 8]


def test_progress_can_be_turned_off(run, monkeypatch):
    asked = []

    def spy(*arguments, **options):
        asked.append(options.get("progress"))
        return solve_many(*arguments, **options)

    monkeypatch.setattr("nsearch.cli.solve.solve_many", spy)
    assert run("solve 123456708 --no-progress") == run("solve 123456708")
    assert asked == [False, None]


def test_json_reads_back(run):
    _, line, _ = run("solve 123405786 --json --steps --notation number")
    assert Board(line) == Board("123405786")
    assert run("solve", line)[1] == "2 moves (optimal): R D\n"
    _, line, _ = run("solve 123084765 --goal spiral --json")
    assert run("solve", line)[1] == "1 move (optimal): R\n"
    assert "another goal is given" in run("solve --goal blank-last", line)[2]


def test_a_dash_is_standard_input(run):
    assert run("verify 123456708 -", "R\n") == (0, "solved in 1 move\n", "")
    assert run("verify 123405786 -", "\ufeff2 moves (optimal): R D\r\n")[0] == 0
    assert run("solve 283104765 --goal -", "123804765")[1] == "4 moves (optimal): U L D R\n"
    assert "not both" in run("verify - -", "123456780")[2]


@posix_only
@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("solve <&-", 2, "standard input is closed"),
        ("verify 123456708 - <&-", 2, "standard input is closed"),
        ("solve 123456708 >&-", 141, "standard output is closed"),
        ("solve 123456708 1</dev/null", 2, "Bad file descriptor"),
    ],
)
def test_a_closed_stream(arguments, code, message):
    script = f"{shlex.join(COMMAND)} {arguments}"
    done = subprocess.run(script, shell=True, capture_output=True, text=True)
    assert done.returncode == code
    assert re.fullmatch(f"nsearch: .*{message}\n", done.stderr)


def test_a_closed_pipe_on_windows(run, monkeypatch):
    def write(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys.stdout, "write", write)
    assert run("solve 123456708") == (141, "", "")


def test_steps_read_back(run):
    _, output, _ = run("solve 123405786 --steps")
    boards = [Board("123405786"), Board("123450786"), Board("123456780")]
    assert list(read_boards(output.splitlines())) == boards


def test_trace_leaves_json_alone(run):
    _, output, errors = run("solve 123456708 --trace --json --tree tree.dot")
    assert json.loads(output)["cost"] == 1
    assert "expand Board('1 2 3/4 5 6/7 0 8')" in errors
    assert "g=1 h=0 f=1" in Path("tree.dot").read_text()


@pytest.mark.parametrize("shape", ["3x3", "2x4", "1x9", "9x1"])
def test_scrambles_feed_solve(run, shape):
    _, boards, _ = run(f"scramble --shape {shape} --distance 6 --count 4 --seed 1")
    _, output, _ = run("solve --json", boards)
    assert [json.loads(line)["cost"] for line in output.splitlines()] == [6] * 4


@pytest.mark.parametrize(
    "typed",
    [
        "283104765\nspiral\n",
        "2 8 3\n1 0 4\n7 6 5\n\n1 2 3\n8 0 4\n7 6 5\n\n",
        "283104766\n2 8 3/1 0 4/7 6 5\nsnail\n123804765\n",
    ],
)
def test_prompts(run, typed):
    code, output, errors = run("solve", typed, terminal=True)
    assert (code, output) == (0, "4 moves (optimal): U L D R\n")
    assert "Start: " in errors


def test_tables(tmp_path):
    environment = {**os.environ, "NSEARCH_CACHE_DIR": str(tmp_path / "cache")}

    def tables(*arguments):
        return subprocess.check_output([*COMMAND, "tables", *arguments], env=environment, text=True)

    assert tables().startswith("no tables in")
    assert " MB " in tables("build", "--shape", "2x4")
    notes = Path(tables("list").splitlines()[-1].split(" in ", 1)[1]) / "notes.txt"
    notes.write_text("mine")
    assert tables("clear").startswith("no tables in")
    assert notes.read_text() == "mine"


@posix_only
@pytest.mark.parametrize(("ending", "code"), [("close", 141), ("interrupt", 130)])
def test_quiet_ending(ending, code):
    with subprocess.Popen(
        [*COMMAND, "scramble", "--count", "100000000"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        if ending == "close":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == code


def test_an_easy_board_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "nsearch", "solve", "123405786"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "nsearch.cli" in imports
    assert not re.search(r"\| +(numpy|numba)$", imports, re.MULTILINE)


@posix_only
def test_the_manual(tmp_path):
    manual = (Path(__file__).parents[1] / "docs/command.md").read_text(encoding="utf-8")
    blocks = "".join(re.findall(r"```console\n(.*?)```", manual, re.DOTALL))
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", blocks, re.MULTILINE)
    assert examples
    for line, expected in examples:
        script = f'nsearch() {{ {shlex.join(COMMAND)} "$@"; }}; {{ {line}; }} 2>&1'
        output = subprocess.run(
            script, shell=True, cwd=tmp_path, capture_output=True, text=True
        ).stdout
        flags = ELLIPSIS | NORMALIZE_WHITESPACE
        assert OutputChecker().check_output(expected, output, flags), f"{line}\n{output}"


def test_published_files(run, shared_data):
    """The file's name, or the data's README, gives the verdict. Long ones are benchmarks."""
    lengths = {"valid_2": 3, "valid_3": 22}
    for path in sorted((shared_data / "boards").glob("*/*.txt")):
        goal = "spiral" if path.parent.name == "school42" else "blank-last"
        arguments = f"solve {shlex.quote(str(path))} --json --goal {goal}"
        length = lengths.get(path.stem[:7]) if goal == "spiral" else path.stem[-2:]
        if "unsolvable" in path.name or "invalid" in path.name:
            assert run(arguments)[0] == (3 if "unsolvable" in path.name else 2), path
        elif length is None or int(length) > 36:
            assert run(f"{arguments} --max-nodes 0")[0] == 4, path
        else:
            assert json.loads(run(arguments)[1])["cost"] == int(length), path
