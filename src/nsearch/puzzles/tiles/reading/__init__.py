"""Finds boards in text, in three stages:

    lines    splits each line into `rows` of cells, or takes the boards out of its `records`
    layout   gathers the rows of each board
    roles    gives each start its goal

`cells` then turns a board's cells into tiles. One rule makes every guess safe: a board holds each
number exactly once, so text that is split wrongly is no board.
"""
