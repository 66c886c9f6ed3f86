"""Finds boards in text, in stages:

    statements   joins the lines of a literal, or of a quoted field
    records      takes JSON objects and the rows of tables, and chooses their fields
    tokens       makes rows of cells, and headings, from all other text
    layout       gathers the rows of each board
    problems     gives each start its goal
    cells        turns the cells of one board into tiles

One rule makes the guesses of these stages safe: a board holds each number exactly once, so text
that is split wrongly is no board. `cells.count_faults` measures how far a guess is from that.
"""
