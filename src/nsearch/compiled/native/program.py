"""The compiled functions for one kind of state. Each is compiled when a rule first calls it."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import define, field
from numba import types
from numba.core import typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, Flags, compile_ir
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.errors import NumbaError
from numba.core.lowering import Lower
from numba.core.registry import cpu_target

from nsearch.compiled.native import objects
from nsearch.compiled.native.conversions import common
from nsearch.compiled.native.functions import RULES
from nsearch.compiled.native.inference import SharedKinds
from nsearch.compiled.native.kinds import Code, Kind, Known, Memory, Misfit, Record, Set, Sizes
from nsearch.compiled.native.sequences import VIEWS
from nsearch.compiled.native.site import (
    NONE,
    Site,
    Value,
    integer_for,
    kind_in,
    type_for,
    undefined,
)
from nsearch.compiled.native.translation import (
    GENERATOR_EXPRESSION,
    Translation,
    bare_function,
    is_library,
)
from nsearch.primitives.markers import CannotCompile
from nsearch.primitives.records import fields_of
from nsearch.primitives.with_args import WithArgs

RULES_BY_CODE = {getattr(function, "__code__", function): rule for function, rule in RULES.items()}


@define(eq=False)
class Program:
    state: Record
    sizes: Sizes
    _memory: Memory = field(factory=Memory)
    _constants: list[tuple[Callable[[], Any], Kind, int]] = field(factory=list)
    _functions: dict[Any, Any] = field(factory=dict)  # None while one is being compiled.
    _over_sets: set[Any] = field(factory=set)  # The types of generators that go through a set.

    def constant(self, read: Callable[[], Any], name: str, watch: bool) -> Value:
        value = read()
        kind = SharedKinds(self.sizes, self.state, is_constant=True).of([value], name)
        bits = kind.encode(value, self._memory)
        if watch:
            self._constants.append((read, kind, bits))
        return Value(kind, integer_for(kind)(bits))

    def is_current(self) -> bool:
        """Tell whether every global, attribute and method is still as it was compiled in."""
        try:
            return all(
                kind.encode(read(), self._memory) == bits for read, kind, bits in self._constants
            )
        except (Misfit, AttributeError):
            return False

    def common(self, first: Kind, second: Kind) -> Kind:
        return common(self.sizes, first, second)

    def has_no_order(self, kind: Any) -> bool:
        return (isinstance(kind, Set) and kind.cls is not list) or kind in self._over_sets

    def call(self, site: Site, callee: Value, /, *args: Value, **named: Value) -> Value:
        match callee.kind:
            case Known(value=function) | Record(cls=Code(code=function)) if (
                function in RULES_BY_CODE
            ):
                rule = partial(RULES_BY_CODE[function], site)
                objects.bound(site, inspect.signature(rule), _name(function), args, named)
                return rule(*args, **named)
            case Known(value=type() as cls) if issubclass(cls, BaseException):
                return NONE
            case Known(value=type() as cls) if fields_of(cls):
                return objects.construct(cls, site, *args, **named)
            case Record(cls=Code()):
                return self._call_function(site, callee, args, named)
            case Record(cls=cls, names=names) if cls is partial:
                given = dict(zip(names, site.items(callee), strict=True))
                keywords = {name: given.pop(name) for name in names if isinstance(name, str)}
                return self.call(site, *given.values(), *args, **keywords | named)
            case Record(cls=cls) if cls is WithArgs:
                function, *more = site.items(callee)
                return self.call(site, function, *args, *more)
            case Kind(cls=cls) if fields_of(cls):
                return self.call(site, objects.attribute("__call__", site, callee), *args, **named)
        raise site.refusal(f"{callee.kind} is not among the functions that compile", callee)

    def _call_function(self, site: Site, callee: Value, args: Any, named: Any) -> Value:
        code = callee.kind.cls
        if code.code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
            raise site.refusal(
                f"`{code.code.co_name}` takes `*` or `**`; name each of its arguments"
            )
        kept = dict(zip(callee.kind.names, site.items(callee), strict=True))
        signature = inspect.signature(bare_function(code))
        names = list(signature.parameters)
        defaults = {name: kept[name] for name in names[len(args) :] if name in kept}
        given = objects.bound(site, signature, code.code.co_name, args, defaults | named)
        values = [*given.values(), *(kept[name] for name in code.code.co_freevars)]
        compiled = self._compiled(site, code, tuple(type_for(each.kind, self) for each in values))
        result = compiled.signature.return_type
        if code.code.co_name == GENERATOR_EXPRESSION and self.has_no_order(args[0].kind):
            self._over_sets.add(result)
        if site.context is None:
            return Value(kind_in(result), undefined(result))
        site.context.add_linking_libs([compiled.library])
        bits = [each.bits for each in values]
        called = site.context.call_internal(site.builder, compiled.fndesc, compiled.signature, bits)
        return Value(kind_in(result), called)

    def _compiled(self, site: Site, code: Code, given: tuple[Any, ...]) -> Any:
        key = code, given, site.place if is_library(code) else None
        if key not in self._functions:
            self._functions[key] = None
            try:
                self._functions[key] = _compile(Translation(self, code, site.place), given)
            except (CannotCompile, Misfit):
                raise
            except Exception as error:  # The interpreter can still carry out the search.
                raise site.refusal(f"compiling `{code.code.co_name}` raised {error!r}") from error
            finally:
                if self._functions[key] is None:
                    del self._functions[key]
        if self._functions[key] is None:
            raise site.refusal("a function calls itself; write a loop")
        return self._functions[key]


def _name(function: Any) -> str:
    return str(getattr(function, "co_name", None) or function.__name__)


def _compile(translation: Translation, given: tuple[Any, ...]) -> Any:
    flags = Flags()
    flags.forceinline = flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    contexts, function = (cpu_target.typing_context, cpu_target.target_context), translation.run()
    code = translation.code.code
    library = _InlinedLibrary(contexts[1].codegen(), code.co_name)
    try:
        compiled = compile_ir(
            *contexts, function, given, None, flags, {}, library=library, pipeline_class=_Compiler
        )
    except NumbaError as error:
        line = (getattr(error, "loc", None) or function.loc).line
        raise translation.refusal(
            line, "pass a generator straight to `for`, `sum`, `tuple` or the like"
        ) from None
    # A kept generator would miss changes to its variables, and a kept `zip` would not run out.
    for name, numba_type in () if translation.is_library else compiled.fndesc.typemap.items():
        is_lazy = getattr(kind_in(numba_type), "cls", None) in VIEWS
        name = name.partition(".")[0]
        if (
            is_lazy or isinstance(numba_type, types.Generator)
        ) and name in code.co_varnames + code.co_cellvars:
            reason = f"`{name}` keeps an iterator; write tuple(...) round it"
            raise translation.refusal(function.loc.line, reason)
    return compiled


class _InlinedLibrary(JITCodeLibrary):
    """This code only ever runs inside its callers, so it needs no machine code of its own."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _InliningLower(Lower):
    def setup_function(self, description: Any) -> None:
        """Numba inlines the making of a generator, but not its steps."""
        super().setup_function(description)
        self.function.attributes.add("alwaysinline")


@register_pass(mutates_CFG=True, analysis_only=False)
class _InliningLowering(typed_passes.NativeLowering):
    _name = "nsearch_inlining_lowering"
    lowering_class = _InliningLower


class _Compiler(CompilerBase):
    def define_pipelines(self) -> Any:
        pipeline = PassManager("native")
        for step in (
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            _InliningLowering,
            typed_passes.NoPythonBackend,
        ):
            pipeline.add_pass(step)
        pipeline.finalize()
        return [pipeline]
