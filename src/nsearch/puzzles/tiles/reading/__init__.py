"""Finds boards in text, in stages:

    statements   joins the lines of a literal, or of a quoted field
    records      takes JSON objects and the rows of tables apart, with their `columns` and `fields`
    tokens       makes rows of cells from all other text, less its `comments` and titles
    layout       gathers the rows of each board
    problems     gives each start its goal, by the `roles` that their labels name
    cells        turns the cells of one board into tiles

One rule makes the guesses of these stages safe: a board holds each number exactly once, so text
that is split wrongly is no board. `cells.count_faults` measures how far a guess is from that, and
of several guesses the one with the fewest faults is taken.
"""
