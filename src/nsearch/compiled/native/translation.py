"""Sends each step of a function, as numba reads it from the bytecode, to its rule."""

import builtins
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from operator import or_
from types import CellType, FunctionType
from typing import Any

from numba.core import ir
from numba.core.analysis import compute_use_defs
from numba.core.compiler import run_frontend
from numba.core.ir_utils import build_definitions

from nsearch.compiled.native import library, loops, objects, operators, sequences, sets
from nsearch.compiled.native.kinds import Code, Record
from nsearch.compiled.native.site import Compiler, LeftSubset, Operation, Site, Value, apply
from nsearch.primitives import tuples
from nsearch.primitives.markers import CannotCompile

GENERATOR_EXPRESSION = "<genexpr>"
NO_CHANGES = (
    "compiled code changes nothing in place; build a new value, as `replaced` and `swapped` from "
    "nsearch.puzzles do"
)
UNREADABLE = (
    "compiled code has no `yield from`, `import`, `*rest`, patterns with parts, or formats in "
    "f-strings; write this with plain `if`, `for`, indices and `{name}`"
)
ADVICE = {
    "build_list": "compiled code has no lists; write a tuple, a generator expression or `yield`",
    "build_map": "compiled code cannot make a dict; make it beforehand, as shared data",
    "make_function": (
        "compiled code has no comprehensions or inner functions; write `yield`, a generator "
        "expression, or a function at the top of the module"
    ),
    "call": "compiled code cannot spread arguments with `*`; write each one",
}


def is_library(code: Code) -> bool:
    return code.namespace is vars(library) or code.namespace is vars(tuples)


def bare_function(code: Code) -> Any:
    cells = tuple(CellType(None) for _ in code.code.co_freevars)
    return FunctionType(code.code, code.namespace, closure=cells)


class Translation:
    """The free variables become extra arguments, so that other values need no new code."""

    def __init__(self, program: Compiler, code: Code, caller: str) -> None:
        self.program, self.code, self.caller = program, code, caller
        self.is_library = is_library(code)
        try:
            self.function = run_frontend(bare_function(code))
        except Exception as error:  # Numba has the line only in the text of some.
            found = re.search(r"Raised from .* \((\d+)", str(error))
            line = int(found[1]) if found else code.code.co_firstlineno
            raise self.refusal(line, UNREADABLE) from None
        for block in self.function.blocks.values():
            _fill_sets(block.body)
        self.function._definitions = build_definitions(self.function.blocks)  # Numba's has gaps.
        self.entry = self.function.blocks[min(self.function.blocks)]

    def place(self, line: int) -> str:
        return self.caller if self.is_library else f"line {line} of {self.code.file}"

    def refusal(self, line: int, reason: str) -> CannotCompile:
        return CannotCompile(f"{self.place(line)}: {reason}")

    def run(self) -> Any:
        function, free = self.function, self.code.code.co_freevars
        self.require_values()
        self.require_fixed_captures()
        for block in function.blocks.values():
            block.body = [new for old in block.body for new in self.statement(old, block)]
        for place, name in enumerate(free, function.arg_count):
            given = ir.Arg(name, place, function.loc)
            self.entry.prepend(ir.Assign(given, self.free_variable(name), function.loc))
        function.arg_count += len(free)
        function.arg_names = [*function.arg_names, *free]
        function._definitions = build_definitions(function.blocks)
        return function

    def require_values(self) -> None:
        """Numba would read 0 from a variable that has no value, and loses the result of `:=`."""
        blocks = self.function.blocks
        needed, defined = compute_use_defs(blocks)
        for _ in blocks:
            for label, block in blocks.items():
                for later in block.terminator.get_targets():
                    needed[label] |= needed[later] - defined[label]
        for name in needed[min(blocks)]:
            line = self.entry.scope.get_exact(name).loc.line
            if not name.startswith("$"):
                variable = name.split(".")[0]
                raise self.refusal(line, f"`{variable}` may have no value; give it one before")
            if name not in self.function._definitions:
                raise self.refusal(line, "`:=` is not compiled; set the variable on its own line")

    def require_fixed_captures(self) -> None:
        """A generator expression copies its variables, where Python would see them change.

        That is all one if a built-in function uses it up at once.
        """
        blocks, origins = self.function.blocks.values(), self.function._definitions
        steps = [step for block in blocks for step in block.find_insts(ir.Assign)]
        times_set = Counter(step.target.unversioned_name for step in steps)
        calls = [step for step in steps if getattr(step.value, "op", "") == "call"]
        callees = [(step, origins[step.value.func.name][0]) for step in calls]
        used_up = {
            argument.name
            for step, callee in callees
            if isinstance(callee, ir.Global)
            and callee.value is getattr(builtins, callee.name, None)
            for argument in step.value.args
        }
        for step, callee in callees:
            is_closure = getattr(callee, "op", "") == "make_function" and callee.closure
            if is_closure and step.target.name not in used_up:
                for name in (each for each in callee.code.co_freevars if times_set[each] > 1):
                    advice = "may change while a generator expression waits; put that in tuple(...)"
                    raise self.refusal(step.loc.line, f"`{name}` {advice}")

    def free_variable(self, name: str) -> Any:
        return self.entry.scope.get_or_define(f"$free_{name}", self.function.loc)

    def statement(self, old: Any, block: Any) -> Iterator[Any]:
        match old:
            case ir.Assign(target=target) if target.unversioned_name in self.code.code.co_freevars:
                raise self.refusal(old.loc.line, "compiled code cannot set a `nonlocal` variable")
            case ir.Assign(value=ir.Arg(index=0)) if self.code.code.co_name == GENERATOR_EXPRESSION:
                yield (given := self.assign(old.value))
                yield from self.applied(loops.iterate, [given.target], old)
            case ir.Assign(value=ir.FreeVar(name=name)):
                yield ir.Assign(self.free_variable(name), old.target, old.loc)
            case ir.Assign(value=ir.Global() | ir.Const()):
                yield from self.applied(self.constant(old.value), [], old)
            case ir.Assign(value=ir.Expr(op="getiter") as step) if _is_argument(old.target, block):
                yield ir.Assign(step.value, old.target, old.loc)  # Its generator will start it.
            case ir.Assign(value=ir.Expr(op=op)) if op not in LEFT_TO_NUMBA:
                rule, *arguments = self.rule_for(old.value)
                yield from self.applied(rule, arguments, old)
            case ir.Raise():
                message = f"{self.place(old.loc.line)}: an exception is raised"
                yield ir.StaticRaise(LeftSubset, (message,), old.loc)
            case ir.Assign() | ir.Jump() | ir.Branch() | ir.Return() | ir.PopBlock():
                yield old
            case _:
                raise self.refusal(old.loc.line, NO_CHANGES)

    def constant(self, node: Any) -> Callable[[Site], Value]:
        name, space, value = getattr(node, "name", "a constant"), self.code.namespace, node.value
        if isinstance(node, ir.Const) or name not in self.code.code.co_names:
            if getattr(value, "__module__", "").startswith("numba"):
                raise self.refusal(
                    node.loc.line, "`try` is not compiled; test for the case beforehand"
                )
            return lambda site: self.program.constant(lambda: value, name, watch=False)
        return lambda site: site.constant(
            lambda: space.get(name, getattr(builtins, name, ir.UNDEFINED)), name
        )

    def rule_for(self, step: Any) -> tuple[Any, ...]:
        """Return the rule, and then the variables that it is given."""
        match step.op:
            case "binop":
                return partial(operators.binary, step.fn), step.lhs, step.rhs
            case "inplace_binop":
                return partial(operators.in_place, step.immutable_fn), step.lhs, step.rhs
            case "getitem":
                return self.subscript(step.index), step.value, step.index
            case "call" if not (step.vararg or step.varkwarg):
                named = dict(step.kws)
                return partial(_call, tuple(named)), step.func, *step.args, *named.values()
            case "build_tuple" | "build_set":
                return sets.set_of if step.op == "build_set" else _tuple, *step.items
            case "make_function" if step.code.co_name == GENERATOR_EXPRESSION:
                code = Code(step.code, self.code.namespace, self.code.file)
                return partial(_closure, code), *filter(None, [step.closure])
            case "unary" | "getattr" | "getiter" | "exhaust_iter" | "static_getitem":
                return self.rule_for_one(step), step.value
        raise self.refusal(
            step.loc.line, ADVICE.get(step.op, "this is outside what `@native` compiles")
        )

    def rule_for_one(self, step: Any) -> Any:
        match step.op:
            case "unary":
                return operators.UNARY[step.fn]
            case "getattr":
                return partial(objects.attribute, step.attr)
            case "getiter":
                return loops.iterate if self.is_library else loops.iterate_in_order
            case "exhaust_iter":
                return partial(loops.unpack, step.count)
        return lambda site, row: site.items(row)[step.index]

    def subscript(self, index: Any) -> Callable[[Site, Value, Value], Value]:
        """A tuple may have items of different types if its index is written as a number."""
        [first, *others] = self.function._definitions[index.name]
        number: Any = first.value if isinstance(first, ir.Const) and not others else None

        def rule(site: Site, row: Value, index: Value) -> Value:
            is_tuple = isinstance(row.kind, Record) and row.kind.is_tuple
            if (
                is_tuple
                and type(number) is int
                and number in range(-len(row.kind.items), len(row.kind.items))
            ):
                return site.items(row)[number]
            return sequences.subscript(site, row, index)

        return rule

    def applied(self, rule: Any, arguments: list[Any], old: Any) -> Iterator[Any]:
        loc = old.loc
        operation = Operation(rule, self.program, self.place(loc.line))
        yield (callee := self.assign(ir.Global("apply", apply, loc)))
        yield (first := self.assign(ir.Global("operation", operation, loc)))
        call = ir.Expr.call(callee.target, [first.target, *arguments], (), loc)
        yield ir.Assign(call, old.target, loc)

    def assign(self, value: Any) -> Any:
        return ir.Assign(value, self.entry.scope.redefine("$native", value.loc), value.loc)


LEFT_TO_NUMBA = "iternext", "pair_first", "pair_second", "cast"


def _fill_sets(body: list[Any]) -> None:
    """Python makes `{1, 2, 3}` empty, and then calls its `update` with the members."""
    for place in reversed(range(len(body))):
        match body[place : place + 2]:
            case [
                ir.Assign(value=ir.Expr(op="build_set"), target=members),
                ir.Assign(value=ir.Expr(op="getattr") as method, target=name),
            ] if name.is_temp and "set_update" in name.name:
                filled = ir.Expr.binop(or_, method.value, members, name.loc)
                body[place + 1 : place + 3] = [ir.Assign(filled, method.value, name.loc)]


def _is_argument(variable: Any, block: Any) -> bool:
    return any(
        variable.name in (each.name for each in call.args) for call in block.find_exprs("call")
    )


def _tuple(site: Site, *items: Value) -> Value:
    return site.record(tuple, items)


def _closure(code: Code, site: Site, cells: Value | None = None) -> Value:
    return site.record(code, site.items(cells) if cells else [], code.code.co_freevars)


def _call(names: tuple[str, ...], site: Site, callee: Value, *values: Value) -> Value:
    count = len(values) - len(names)
    named = dict(zip(names, values[count:], strict=True))
    return site.program.call(site, callee, *values[:count], **named)
