"""Rewrites a function for known arguments, as a compiler would and CPython does not.

The engine's loop calls its parts and tests its options at every node, which costs more than a
cheap node does. So the bodies of the parts' methods are pasted in place of the calls, and the
options become constants, whose dead branches CPython drops. The result does just what the source
says, and its tracebacks point into that source.
"""

import ast
import linecache
from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import cache
from itertools import chain
from types import NoneType
from typing import Any, TypeVar

from attrs import frozen

F = TypeVar("F", bound=Callable[..., Any])

_sources: dict[Any, list[str]] = {}


def inlinable(function: F) -> F:
    """Mark a function or method that may be rewritten, or pasted into one that is.

    The source is read now, since the file may be replaced while the program runs. A program that
    was shipped without source just makes the calls.
    """
    file, module = function.__code__.co_filename, function.__globals__
    if file == module.get("__file__") and (lines := linecache.getlines(file, module)):
        _sources[function] = lines
    return function


def specialized(function: F, classes: Mapping[str, type], constants: Mapping[str, Any]) -> F:
    """Return the function for arguments of these classes, where these expressions are constant."""
    if function not in _sources:
        return function
    scope = dict(function.__globals__)
    definition = _Specializer(classes, constants, scope).visit(_definition(function))
    module = ast.fix_missing_locations(ast.Module([definition], []))
    exec(compile(module, function.__code__.co_filename, "exec"), scope)
    return scope[function.__name__]  # type: ignore[no-any-return]


@frozen
class _Specializer(ast.NodeTransformer):
    classes: Mapping[str, type]
    constants: Mapping[str, Any]
    scope: dict[str, Any]

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        name = ast.unparse(node)
        return ast.Constant(self.constants[name]) if name in self.constants else node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        match node:
            case ast.Compare(ast.Name(name), [test], [ast.Constant(None)]) if name in self.classes:
                is_none = self.classes[name] is NoneType
                return ast.Constant(is_none == isinstance(test, ast.Is | ast.Eq))
        return self.generic_visit(node)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        """Settle `and` and `or` as far as their first operands are constants."""
        self.generic_visit(node)
        while len(node.values) > 1 and isinstance(first := node.values[0], ast.Constant):
            if bool(first.value) == isinstance(node.op, ast.Or):
                return first
            del node.values[0]
        return node if len(node.values) > 1 else node.values[0]

    def visit_If(self, node: ast.If) -> Any:
        """CPython would leave an idle instruction for the line of a test that it settled."""
        self.generic_visit(node)
        if isinstance(node.test, ast.Constant):
            return node.body if node.test.value else node.orelse
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """Within an expression, only a method that is one expression can be pasted."""
        match self._pasted(node):
            case [ast.Return(ast.expr() as result)]:
                return result
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        match self._pasted(node.value):
            case [*steps, ast.Return(ast.expr() as result)] if not _returns(steps):
                node.value = result
                return [*steps, node]
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        steps = self._pasted(node.value)
        return steps if steps and not _returns(steps) else self.generic_visit(node)

    def _pasted(self, call: ast.expr) -> list[ast.stmt] | None:
        match call:
            case ast.Call(ast.Attribute(ast.Name(part) as owner, name), arguments, []):
                method = getattr(self.classes.get(part), name, None)
                if method in _sources:
                    return _paste(method, [owner, *arguments], call, self.scope)
            case ast.Call(ast.Name(name), arguments, []) if self.scope.get(name) in _sources:
                return _paste(self.scope[name], arguments, call, self.scope)
        return None


def _paste(
    method: Any, arguments: list[ast.expr], call: ast.expr, scope: dict[str, Any]
) -> list[ast.stmt]:
    """Return the method's statements, with names that cannot clash with the caller's."""
    definition = _definition(method)
    body = definition.body[bool(ast.get_docstring(definition)) :]
    names = [node for step in body for node in ast.walk(step) if isinstance(node, ast.Name)]
    uses = Counter(name.id for name in names)
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    prefix = f"{method.__qualname__}."
    visible = {**method.__builtins__, **method.__globals__}
    scope.update({prefix + name: visible[name] for name in uses if name in visible})

    setup: list[ast.stmt] = []
    given = {}
    for parameter, argument in zip(method.__code__.co_varnames, arguments, strict=False):
        if parameter not in assigned and _can_stand_in(argument, uses[parameter]):
            given[parameter] = argument
        else:
            setup.append(ast.Assign([ast.Name(prefix + parameter, ast.Store())], argument))
    steps = setup + list(map(_Renamer(prefix, given).visit, body))
    for node in chain.from_iterable(map(ast.walk, steps)):
        ast.copy_location(node, call)
    return steps


def _returns(steps: list[ast.stmt]) -> bool:
    """A method that returns early is left as a call. Pasted, it would end its caller."""
    return any(isinstance(node, ast.Return) for step in steps for node in ast.walk(step))


def _can_stand_in(argument: ast.expr, uses: int) -> bool:
    """Tell whether an argument may be evaluated wherever its parameter is used, or not at all."""
    if isinstance(argument, ast.Tuple):
        return uses <= 1 and all(isinstance(item, ast.Name) for item in argument.elts)
    return isinstance(argument, ast.Name)


@frozen
class _Renamer(ast.NodeTransformer):
    prefix: str
    given: Mapping[str, ast.expr]

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.given.get(node.id) or ast.Name(self.prefix + node.id, node.ctx)


def _definition(function: Any) -> ast.FunctionDef:
    """Return a copy of the function's syntax tree, without its decorators."""
    first_line = function.__code__.co_firstlineno
    definition = deepcopy(_definitions("".join(_sources[function]))[first_line])
    definition.decorator_list = []
    return definition


@cache
def _definitions(source: str) -> dict[int, ast.FunctionDef]:
    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return {each.decorator_list[0].lineno: each for each in functions if each.decorator_list}
