"""The stages behind `reader` and `files`.

    lines -> tokenizer -> headers -> layout -> text -> cells -> tiles and shape

The tokenizer drops decorations and yields rows of cells. `headers` tells titles and counts from
tiles, `layout` gathers the rows of each board, and `cells` checks them. A board holds each number
exactly once, which makes a loose grammar safe: text that is split wrongly is no board.
"""
