"""Short solutions to boards of any size: solve an outer line, and go on with the smaller board.

`stages` lists the tiles in the order that they are placed. For each stage, `distances` finds how
many moves finish it. `beam` searches over whole boards, and weighs those moves against how far all
the tiles are from home, so that most moves made for one tile also help another.
`driver` runs it under several plans for the stages, and keeps the shortest solution.

Here a tile is known by the number of its home cell.
"""
