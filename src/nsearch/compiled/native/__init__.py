"""Compiles the methods of a `@native` class, and hands them to `user_code` as `njit` functions.

Every value, from an integer to a whole state, is one LLVM integer as wide as it needs to be, so
nothing is allocated and nothing is counted. Its `Kind` says what the bits mean. Numba supplies the
control flow and works out the kind of each variable, but every operator goes to a rule in this
package. A rule either gives Python's result, or refuses to compile, or emits a check that leaves
compiled code at run time. What has no rule is refused.

    kinds        what the bits mean, and the way between them and Python's objects
    inference    chooses kinds for a puzzle's states and shared data
    site         what a rule works with, and how numba is made to call it
    operators, functions    choose among the rules, which are in
                 conversions, loops, numbers, objects, sequences and sets
    library      the built-in functions that need a loop, written in the subset itself
    translation  sends each step of a function to its rule
    program      compiles one function after another
    entries      the `njit` functions that lead into a program
    forms        finds or compiles those for one search
    packing      hands them to the engine
"""
