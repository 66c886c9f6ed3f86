"""Teaches numba to take an attrs object, a "part", and to compile its methods.

On the way into a kernel, a part's fields are copied into a struct on the stack, with the parts
that it holds nested inside. Methods get a pointer to that struct. On the way out, the numbers
that changed are copied back. So a part is written as an ordinary class, and Python can grow its
columns between calls. A field is a number, a tuple, a `Column`, another part or None; it is a
float if it is annotated `float`, a constant if `Flag`, and otherwise has the type of its value.
"""

import inspect
import operator
from collections.abc import Callable
from functools import cache
from types import NoneType
from typing import Any

import attrs
from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
    unbox,
)

from nsearch.compiled.containers.columns import Column, Records
from nsearch.compiled.extensions.spans import BYTE, WORD, SpanType, short_name
from nsearch.primitives import markers as marks

# Without the wrapper that C would call a method through, it compiles in three quarters of the time.
INLINED = {
    "strict": False,
    "jit_options": {"forceinline": True, "error_model": "numpy", "no_cfunc_wrapper": True},
}
OPERATORS: dict[str, Callable[..., Any]] = {
    "__len__": len,
    "__bool__": bool,
    "__contains__": operator.contains,
    "__getitem__": operator.getitem,
    "__setitem__": operator.setitem,
}


class PartType(types.Type):
    def __init__(self, cls: type, fields: dict[str, Any]) -> None:
        self.cls, self.fields = cls, fields
        super().__init__(f"{cls.__module__}.{cls.__qualname__}({fields})")

    @property
    def key(self) -> Any:
        return self.cls, self.name

    @property
    def mangling_args(self) -> Any:
        return short_name(self), ()


_NUMBERS = {int: types.int64, bool: types.boolean, float: types.float64, NoneType: types.none}
_ANNOTATED: dict[Any, Callable[[Any], Any]] = {
    float: lambda _: float,
    marks.Flag: cache(types.BooleanLiteral),
    marks.Size: cache(types.IntegerLiteral),
}


def type_of(value: Any) -> Any:
    return _type_for(_outline(value))


def _outline(value: Any) -> Any:
    """Return all that decides a value's type. It is ten times as quick to make as the type."""
    kind: Any = type(value)
    if kind in _NUMBERS:
        return kind
    if isinstance(value, Column):
        return kind, value.array.dtype
    if kind is tuple:
        return kind, *map(_outline, value)
    if (fields := _fields_of(kind)) is None:
        return typeof(value)
    return kind, *[outline(getattr(value, name)) for name, outline in fields]


@cache
def _fields_of(kind: type) -> list[tuple[str, Callable[[Any], Any]]] | None:
    """Return the name of each field, and how to outline its value."""
    if not attrs.has(kind):
        return None
    return [(field.name, _ANNOTATED.get(field.type, _outline)) for field in attrs.fields(kind)]


@cache
def _type_for(outline: Any) -> Any:
    if not isinstance(outline, tuple):
        return _NUMBERS.get(outline, outline)
    kind, *inner = outline
    if issubclass(kind, Column):
        return SpanType(inner[0], kind is Records)
    if kind is tuple:
        return types.BaseTuple.from_types(list(map(_type_for, inner)))
    return PartType(kind, dict(zip(attrs.fields_dict(kind), map(_type_for, inner), strict=True)))


class MethodType(types.BoundFunction):
    """A call of the plain function, with the part as its first argument."""

    def __init__(self, function: Any, part: PartType) -> None:
        self.function, self.this, self.typing_key = function, part, function
        types.Callable.__init__(self, f"{function} of {short_name(part)}")

    @property
    def key(self) -> Any:
        return self.function, self.this

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        signature = self.function.get_call_type(context, (self.this, *args), kws)
        return signature and signature.as_method()

    def get_impl_key(self, signature: Any) -> Any:
        return self.function.get_impl_key(signature)


def register_marked() -> None:
    while marks.unregistered:
        _register(marks.unregistered.pop())


@cache
def _register(function: Callable[..., Any]) -> None:
    compiled = getattr(function, "when_compiled", function)
    overload(function, **INLINED)(lambda *arguments: compiled)


def _register_operator(name: str, operation: Callable[..., Any]) -> None:
    @overload(operation, **INLINED)
    def choose(*arguments: Any) -> Any:
        part = arguments[0]
        return getattr(part.cls, name, None) if isinstance(part, PartType) else None


for _name, _operation in OPERATORS.items():
    _register_operator(_name, _operation)


def _struct_of(manager: Any, part: PartType) -> Any:
    return ir.LiteralStructType(
        [
            _struct_of(manager, field)
            if isinstance(field, PartType)
            else manager[field].get_value_type()
            for field in part.fields.values()
        ]
    )


@register_model(PartType)
class _PartModel(models.PrimitiveModel):
    def __init__(self, manager: Any, part: PartType) -> None:
        super().__init__(manager, part, _struct_of(manager, part).as_pointer())


@register_model(MethodType)
class _MethodModel(_PartModel):
    def __init__(self, manager: Any, method: MethodType) -> None:
        super().__init__(manager, method.this)


@infer_getattr
class _PartFields(AttributeTemplate):
    key = PartType

    def generic_resolve(self, part: PartType, name: str) -> Any:
        method = getattr(part.cls, name, None)
        if inspect.isbuiltin(method):  # Such as `staticmethod(operator.add)`.
            return self.context.resolve_value_type(method)
        if not inspect.isfunction(method):
            return part.fields.get(name)
        _register(method)
        self.context.refresh()
        return MethodType(self.context.resolve_value_type(method), part)


def _slot(builder: Any, part: PartType, struct: Any, name: str) -> Any:
    return cgutils.gep_inbounds(builder, struct, 0, list(part.fields).index(name))


@lower_getattr_generic(PartType)
def _get_field(context: Any, builder: Any, part: PartType, struct: Any, name: str) -> Any:
    if name not in part.fields:
        return context.get_dummy_value()  # A built-in function is all in its type.
    if isinstance(field := part.fields[name], types.Literal):
        return context.get_constant(field.literal_type, field.literal_value)
    slot = _slot(builder, part, struct, name)
    return slot if isinstance(field, PartType) else builder.load(slot)


@lower_setattr_generic(PartType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    part, given = signature.args
    value = context.cast(builder, args[1], given, part.fields[name])
    builder.store(value, _slot(builder, part, args[0], name))


@unbox(SpanType)
def _unbox_column(span: SpanType, column: Any, c: Any) -> Any:
    address, *size = (
        _read(c, column, name, types.int64) for name in ("address", "length", "width")
    )
    data = c.builder.inttoptr(address, BYTE.as_pointer())
    return NativeValue(cgutils.make_anonymous_struct(c.builder, [data, *size]))


@unbox(PartType)
def _unbox_part(part: PartType, owner: Any, c: Any) -> Any:
    struct = cgutils.alloca_once(c.builder, _struct_of(c.context.data_model_manager, part))
    write_backs = _fill(c, part, owner, struct)

    def write_back() -> None:
        for each in write_backs:
            each()

    return NativeValue(struct, is_error=c.pyapi.c_api_error(), cleanup=write_back)


def _fill(c: Any, part: PartType, owner: Any, struct: Any) -> list[Callable[[], None]]:
    """Copy the fields in, and return what will copy them out."""
    write_backs = []
    for name, field in part.fields.items():
        if isinstance(field, types.Literal):
            continue
        slot = _slot(c.builder, part, struct, name)
        if isinstance(field, PartType):
            write_backs += _fill(c, field, _borrow(c, owner, name), slot)
            continue
        before = _read(c, owner, name, field)
        c.builder.store(before, slot)
        if not isinstance(field, SpanType | types.NoneType):
            write_backs.append(_writer(c, owner, name, field, slot, before))
    return write_backs


def _writer(c: Any, owner: Any, name: str, field: Any, slot: Any, before: Any) -> Any:
    def write_if_changed() -> None:
        after = c.builder.load(slot)
        with c.builder.if_then(_differ(c.builder, before, after)):
            boxed = c.pyapi.from_native_value(field, after)
            c.pyapi.object_setattr_string(owner, name, boxed)
            c.pyapi.decref(boxed)

    return write_if_changed


def _differ(builder: Any, before: Any, after: Any) -> Any:
    if isinstance(before.type, ir.IntType):
        return builder.icmp_unsigned("!=", before, after)
    if isinstance(before.type, ir.DoubleType):
        return _differ(builder, builder.bitcast(before, WORD), builder.bitcast(after, WORD))
    differ = cgutils.false_bit
    for pair in zip(
        *(cgutils.unpack_tuple(builder, each) for each in (before, after)), strict=True
    ):
        differ = builder.or_(differ, _differ(builder, *pair))
    return differ


def _borrow(c: Any, owner: Any, name: str) -> Any:
    value = c.pyapi.object_getattr(owner, _interned(c, name))
    c.pyapi.decref(value)  # The owner keeps it alive.
    return value


def _interned(c: Any, name: str) -> Any:
    """Make the name once, so that CPython's attribute cache finds it in a few nanoseconds."""
    builder, module = c.builder, c.builder.module
    kept = cgutils.add_global_variable(module, c.pyapi.pyobj, f"name.{name}")
    kept.linkage, kept.initializer = "internal", c.pyapi.pyobj(None)
    with builder.if_then(cgutils.is_null(builder, builder.load(kept)), likely=False):
        shape = ir.FunctionType(c.pyapi.pyobj, [c.pyapi.cstring])
        intern = cgutils.get_or_insert_function(module, shape, "PyUnicode_InternFromString")
        builder.store(builder.call(intern, [c.context.insert_const_string(module, name)]), kept)
    return builder.load(kept)


def _read(c: Any, owner: Any, name: str, field: Any) -> Any:
    return c.unbox(field, _borrow(c, owner, name)).value
