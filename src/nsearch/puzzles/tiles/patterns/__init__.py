"""Zero-aware additive pattern databases for sliding tiles.

A table holds, for every way to place a few tiles, how many moves of those tiles bring them home.
It is zero-aware: it knows in which region the other cells' blank is shut. A table has a row for
each order and a column for each block, where

- a *layout* is the set of cells that the tiles occupy, as a bit mask;
- a *block* is a layout together with the blank's region;
- the *order* ranks the tiles as they are met when reading the board row by row.

Most moves keep the order. So the builder handles 64 orders of a block in one operation, and a
search keeps to a few rows. A move changes an entry by exactly 1, so a search that knows the last
entry needs one bit of the next: the bit of value 2 (Clausecker and Reinefeld, 2019).
"""
