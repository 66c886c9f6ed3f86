"""A numba compiler for functions that yield items or return a list, which hands them to a sink.

A generator saves and restores its variables round every item, and a list is allocated and freed.
Neither is needed to fill a buffer. So `function(first, *others)` is compiled to be called as
`function((first, sink, emit), *others)`, and calls `emit(sink, item)` for each item that it would
have given. `sink[0]` must point at the count of items, which is set to 0 to discard them.
"""

from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.cgutils import alloca_once_value
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.untyped_passes import InlineClosureLikes
from numba.extending import intrinsic, register_jitable

from nsearch.compiled.extensions.checked import CheckedCompiler
from nsearch.compiled.extensions.spans import WORD

inlined = register_jitable(forceinline=True, no_cfunc_wrapper=True)


@intrinsic
def new_count(typing: Any) -> Any:
    """Return a pointer to a 0, which lasts until the calling function returns."""
    return types.CPointer(types.int64)(), lambda _, builder, *__: alloca_once_value(
        builder, WORD(0)
    )


@inlined
def _begin(given: Any) -> None:
    _, sink, _ = given
    sink[0][0] = 0


@inlined
def _emit(given: Any, item: Any) -> None:
    _, sink, emit = given
    emit(sink, item)


@inlined
def _emit_all(given: Any, items: Any) -> None:
    _begin(given)
    for item in items:
        _emit(given, item)


class _Rewriter:
    def __init__(self, function: Any) -> None:
        self.function = function
        self.entry = function.blocks[min(function.blocks)]
        self.given = self.entry.scope.redefine("$given", function.loc)
        self.lists = set() if function.is_generator else _result_lists(function.blocks)
        self.appends = _appends(_statements(function.blocks), self.lists)

    def rewrite(self) -> None:
        function = self.function
        for block in function.blocks.values():
            block.body = [new for old in block.body for new in self.replace(old)]
        function.is_generator = function.func_id.is_generator = False
        function.generator_info = None
        function._definitions = build_definitions(function.blocks)

    def replace(self, old: Any) -> Iterator[Any]:
        match old:
            case ir.Return(value=value):
                if not self.function.is_generator and value.name not in self.lists:
                    yield from self.call(_emit_all, value)
                yield (nothing := self.assign(ir.Const(None, old.loc)))
                yield (cast := self.assign(ir.Expr.cast(nothing.target, old.loc)))
                yield ir.Return(cast.target, old.loc)
            case ir.Assign(value=ir.Arg(index=0)):
                yield ir.Assign(old.value, self.given, old.loc)
                first = ir.Expr.static_getitem(self.given, 0, None, old.loc)
                yield ir.Assign(first, old.target, old.loc)
            case ir.Assign(value=ir.Yield(value=item)):
                yield from self.call(_emit, item, target=old.target)
            case ir.Assign(value=ir.Expr(op="call") as call) if call.func.name in self.appends:
                yield from self.call(_emit, *call.args, target=old.target)
            case ir.Assign(value=ir.Expr(op="build_list")) if old.target.name in self.lists:
                yield from self.call(_begin, target=old.target)
                for item in old.value.items:
                    yield from self.call(_emit, item)
            case ir.Assign(target=target) if target.name in self.appends:
                pass
            case _:
                yield old

    def call(self, callee: Any, *arguments: Any, target: Any = None) -> Iterator[Any]:
        loc = self.function.loc
        yield (named := self.assign(ir.Global(callee.__name__, callee, loc)))
        yield self.assign(ir.Expr.call(named.target, [self.given, *arguments], (), loc), target)

    def assign(self, value: Any, target: Any = None) -> Any:
        return ir.Assign(value, target or self.entry.scope.redefine("$sink", value.loc), value.loc)


def _statements(blocks: Any) -> list[Any]:
    return [statement for block in blocks.values() for statement in block.body]


def _result_lists(blocks: Any) -> set[str]:
    """Name the lists that need never be made: one that is filled, and any returned at once."""
    graph, statements = compute_cfg_from_blocks(blocks), _statements(blocks)
    filled: set[str] = set()
    literal: set[str] = set()
    for label, block in blocks.items():
        for made in block.find_insts(ir.Assign):
            is_list = isinstance(made.value, ir.Expr) and made.value.op == "build_list"
            if is_list and (names := _names_if_only_filled(made, statements)):
                if made in block.body[-3:] and _returns(block.terminator, names):
                    literal |= names
                elif not graph.in_loops(label):
                    filled = filled or names
    return filled | literal


def _names_if_only_filled(made: Any, statements: list[Any]) -> set[str]:
    """Return all names of a new list, if it is appended to and returned, and nothing else."""
    names = {made.target.name}
    while more := {each.target.name for each in statements if _copied(each) in names} - names:
        names |= more
    appends = _appends(statements, names)
    for each in statements:
        used = {variable.name for variable in each.list_vars()}
        match each:
            case ir.Assign(value=ir.Expr(op="call") as call) if call.func.name in appends:
                used.remove(call.func.name)
            case _ if each is made or _appended_to(each) in names:
                continue
        if used & (names | appends) and not (_copied(each) in names or _returns(each, names)):
            return set()
    return names if any(_returns(each, names) for each in statements) else set()


def _copied(statement: Any) -> Any:
    match statement:
        case ir.Assign(value=ir.Var(name=name)):
            return name
        case ir.Assign(value=ir.Expr(op="cast") as cast):
            return cast.value.name
    return None


def _returns(statement: Any, names: set[str]) -> bool:
    return isinstance(statement, ir.Return) and statement.value.name in names


def _appends(statements: list[Any], lists: set[str]) -> set[str]:
    """Name the variables that hold `append` of one of these lists."""
    return {each.target.name for each in statements if _appended_to(each) in lists}


def _appended_to(statement: Any) -> Any:
    match statement:
        case ir.Assign(value=ir.Expr(op="getattr") as method) if method.attr == "append":
            return method.value.name
    return None


@register_pass(mutates_CFG=False, analysis_only=False)
class _EmitToSink(FunctionPass):
    _name = "nsearch_emit_to_sink"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        _Rewriter(state.func_ir).rewrite()
        return True


class SinkCompiler(CheckedCompiler):
    def define_pipelines(self) -> Any:
        [pipeline] = super().define_pipelines()
        pipeline.add_pass_after(
            _EmitToSink, InlineClosureLikes
        )  # Comprehensions are loops by then.
        pipeline.finalize()
        return [pipeline]
