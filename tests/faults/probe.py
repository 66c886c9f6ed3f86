"""Tiny kernels, which compile in a moment."""

from nsearch.compiled.kernels.loader import load
from nsearch.runtime.meter import Meter


def double(number):
    return 2 * number


def read(column, index):
    return column[index]


def call(function, *arguments, **limits):
    [kernel] = load(Meter(**limits), (function, *arguments))
    return kernel(*arguments)
