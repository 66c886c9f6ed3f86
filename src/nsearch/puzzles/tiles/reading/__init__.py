"""Finds boards in text.

A line can often be split in several ways: `120` is a count or three tiles, and `# 7 8` a comment or
a row. Nothing guesses which from its looks. One rule decides instead: a board holds each number
exactly once, so the way that gives the most tiles with the fewest faults is the one that was meant.

    statements   joins what spans several lines
    tables       takes a row apart by `csv`, and hands its fields to
    records      which chooses the start and the goal among them, or among those of a JSON object
    labels       finds the labels, remarks and comments in any other line
    lines        lists the ways to split what is left, into `rows` of cells
    layout       applies the rule, and so gathers lines into boards
    roles        gives each start its goal
    cells        turns a board's cells into tiles, or says what is wrong with them
"""
