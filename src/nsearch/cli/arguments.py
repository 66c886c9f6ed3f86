"""The command's arguments and help."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from nsearch import __version__
from nsearch.cli import commands, solve
from nsearch.cli.exits import Exit
from nsearch.puzzles.tiles import NOTATIONS

_EPILOG = f"""\
examples:
  nsearch solve 867254301
  nsearch solve "2 8 3/1 0 4/7 6 5" --goal spiral --steps
  nsearch scramble --count 5 | nsearch solve --json

exit codes:
  {", ".join(f"{code.value} {code.status}" for code in Exit if code < Exit.INTERRUPTED)}"""


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="nsearch",
        description="Solve sliding-tile puzzles, optimally by default.",
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"nsearch {__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, run: Callable[[Namespace], Exit], summary: str) -> ArgumentParser:
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(run=run)
        return subparser

    _add_solve(command("solve", solve.solve, "solve a board, or every board in a file"))
    _add_scramble(command("scramble", commands.scramble, "print random solvable boards"))
    _add_verify(command("verify", commands.verify, "check that moves solve a board"))
    _add_compare(command("compare", commands.compare, "run several algorithms on the same boards"))
    _add_tables(command("tables", commands.tables, "list, build or clear the stored tables"))
    return parser


def _add_solve(parser: ArgumentParser) -> None:
    _add_boards(parser)
    add = parser.add_argument_group("search (a wrong name lists the right ones)").add_argument
    add("-a", "--algorithm", default="auto", metavar="NAME", help="such as ida*, a* or reduction")
    add("--heuristic", metavar="NAME", help="such as manhattan or pattern-database")
    add("--frontier", metavar="NAME", help="such as heap, fifo or iterative-deepening")
    add("--visited", metavar="NAME", help="such as dict, cantor or hash-chain")
    add("--weight", type=float, help="for weighted-a*: the most that cost may be over the optimum")
    add("--beam-width", type=int, metavar="N", help="for beam")
    add("--effort", type=float, help="for reduction: more takes longer and gives fewer moves")
    add("--threads", type=int, metavar="N")
    _add_limits(parser)
    add = parser.add_argument_group("output").add_argument
    _add_notation(add)
    add("--steps", action="store_true", help="print the board after each move")
    add("--trace", action="store_true", help="print each step of the search")
    add("--json", action="store_true", help="print one JSON object for each board")
    add("--no-progress", action="store_true", help="show no progress on a terminal")
    add("--svg", metavar="FILE", help="save the solution as an animation")
    add("--tree", metavar="FILE", help="save the search tree as Graphviz source")


def _add_scramble(parser: ArgumentParser) -> None:
    _add_goal(parser)
    add = parser.add_argument
    add("-n", "--count", type=_count, default=1, metavar="N", help="how many boards; one a line")
    add("-d", "--distance", type=int, metavar="N", help="the length of the shortest solution")
    add("--seed", type=int, metavar="N", help="the same seed gives the same boards")
    add("--timeout", type=float, metavar="SECONDS", help="for each search that --distance needs")


def _add_verify(parser: ArgumentParser) -> None:
    parser.add_argument("board", metavar="BOARD", help="a board, a file, or - for standard input")
    parser.add_argument(
        "moves",
        metavar="MOVES",
        nargs="*",
        help="such as ULDR, R2DL3 or 8 2 1; - for standard input",
    )
    _add_goal(parser)
    _add_notation(parser.add_argument)


def _add_compare(parser: ArgumentParser) -> None:
    _add_boards(parser)
    for flags in ("-a", "--algorithm"), ("--heuristic",):
        parser.add_argument(
            *flags, type=_names, action="extend", metavar="NAMES", help="parted by commas"
        )
    _add_limits(parser)


def _add_tables(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "build", "clear"), default="list")
    _add_goal(parser)


def _add_boards(parser: ArgumentParser) -> None:
    parser.add_argument(
        "boards",
        metavar="BOARD",
        nargs="*",
        help="a board such as 283104765 or '1 2 3/4 5 0', files of boards, or - for standard input",
    )
    parser.add_argument(
        "--pairs", action="store_true", help="the boards alternate between a start and its goal"
    )
    _add_goal(parser)


def _add_goal(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-g", "--goal", help="blank-last (the default), blank-first, spiral, a board or a file")
    add("--shape", type=_shape, metavar="ROWSxCOLUMNS", help="such as 3x3 or 2x4")


def _add_limits(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("limits, for each board").add_argument
    add("--max-nodes", type=_count, metavar="N", help="such as 5000 or 1e6")
    add("--timeout", type=float, metavar="SECONDS")
    add("--max-memory", type=_megabytes, metavar="MB")


def _add_notation(add: Callable[..., Any]) -> None:
    add(
        "--notation",
        choices=NOTATIONS,
        default="blank",
        help="the way the blank goes (the default), the way the tile goes, its number, or R2DL3",
    )


def _shape(text: str) -> tuple[int, int]:
    sides = re.fullmatch(r"(\d+)(?:\s*[xX,]\s*(\d+))?", text)
    if sides is None:
        raise ArgumentTypeError(f"write a shape as ROWSxCOLUMNS, such as 2x3, not {text!r}")
    return int(sides[1]), int(sides[2] or sides[1])


def _count(text: str) -> int:
    with suppress(ValueError):
        number = float(re.sub(r",(?=\d{3}\b)", "_", text))
        if number >= 0 and number.is_integer():
            return int(number)
    raise ArgumentTypeError(f"expected a whole number, such as 5000 or 1e6, not {text!r}")


def _megabytes(text: str) -> int:
    return _count(text) * 10**6


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()
