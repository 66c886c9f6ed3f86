"""The tuned IDA* for boards of up to 25 cells.

It returns the same moves as the engine's IDA*: of the shortest solutions, the first in move order.
It is apart from the engine's loop because it takes nodes a batch at a time, so that the table
look-ups of a whole batch wait for memory together and no branch depends on what they find.
"""
