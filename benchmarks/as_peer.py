"""Lets any checkout of nsearch be the peer of `tiles.py`, prepared and on one thread.

python benchmarks/tiles.py --boards boards.txt --tables large --rounds 1 \\
    --peer 'env PYTHONPATH=nsearch-0.1.0/src python benchmarks/as_peer.py'
"""

import sys
from time import perf_counter

from nsearch import Board, prepare, solve

boards = [Board(line) for line in sys.stdin]
goal = Board.goal("blank-first", boards[0].shape)
prepare(goal)
began = perf_counter()
for board in boards:
    print(solve(board, goal, threads=1).cost)
print(f"search {perf_counter() - began:.6f}", file=sys.stderr)
