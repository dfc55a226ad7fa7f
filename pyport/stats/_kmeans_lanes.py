"""Eight floats that a kernel treats as one value, lane by lane and with the arithmetic of single floats.

numba vectorises only inner loops, which for a distance would mean a sum in another order. The compiler maps
lanes to whatever vector instructions the machine has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

intrinsic: Callable[[Any], Any] = extending.intrinsic  # Callers do not pass the typing context.

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_INT = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("KMeansLanes")


_LANES = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _lanewise(arguments: tuple[Any, ...], build: Any) -> Any:
    """An intrinsic that hands its arguments to `build` as vectors. A number stands for eight copies."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def vector(value: Any, kind: Any) -> Any:
            if kind == _LANES:
                return value
            number = context.cast(builder, value, kind, types.float64)
            first = builder.insert_element(_VECTOR(None), number, _INT(0))
            return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))

        return build(builder, *map(vector, values, signature.args))

    return _LANES(*arguments), generate


def _define(python_operator: Any, instruction: str) -> None:
    @type_callable(python_operator)
    def result_type(_: Any) -> Any:
        return lambda left, right=None: _LANES if _LANES in (left, right) else None

    _, generate = _lanewise((), lambda builder, left, right: getattr(builder, instruction)(left, right))
    for operands in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        lower_builtin(python_operator, *operands)(generate)


@intrinsic
def spread(_: Any, number: Any) -> Any:
    return _lanewise((number,), lambda builder, vector: vector)


@intrinsic
def if_less(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return _lanewise(
        (left, right, then, otherwise),
        lambda builder, a, b, yes, no: builder.select(builder.fcmp_ordered("<", a, b), yes, no),
    )


@intrinsic
def if_equal(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return _lanewise(
        (left, right, then, otherwise),
        lambda builder, a, b, yes, no: builder.select(builder.fcmp_ordered("==", a, b), yes, no),
    )


@intrinsic
def root(_: Any, lanes: Any) -> Any:
    def build(builder: Any, vector: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.sqrt.v8f64"), [vector])

    return _lanewise((lanes,), build)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    pointer = builder.gep(data, [values[1]])
    return builder.bitcast(
        pointer, ir.VectorType(context.get_data_type(signature.args[0].dtype), LANES).as_pointer()
    )


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The eight values from a flat `offset` on, in an array of float64 or uint32."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        stored = builder.load(_address(context, builder, signature, values), align=4)
        return stored if array.dtype == types.float64 else builder.sitofp(stored, _VECTOR)

    return _LANES(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        whole = array.dtype != types.float64
        stored = builder.fptosi(values[2], ir.VectorType(_INT, LANES)) if whole else values[2]
        builder.store(stored, _address(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return types.void(array, types.intp, lanes), generate


@intrinsic
def lane(_: Any, lanes: Any, position: Any) -> Any:
    return types.float64(lanes, types.intp), lambda context, builder, _, values: builder.extract_element(
        *values
    )


@intrinsic
def first_below(_: Any, lanes: Any, bound: Any) -> Any:
    """The first lane that is below `bound`, or `LANES`."""

    def build(builder: Any, vector: Any, bounds: Any) -> Any:
        mask = builder.bitcast(builder.fcmp_ordered("<", vector, bounds), ir.IntType(LANES))
        return builder.zext(builder.cttz(mask, cgutils.false_bit), ir.IntType(64))

    return types.int64(lanes, bound), _lanewise((lanes, bound), build)[1]


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start to bring the value at a flat `offset` into the cache."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        address = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind),
            [address, _INT(0), _INT(3), _INT(1)],
        )
        return context.get_dummy_value()

    return types.void(array, types.intp), generate


@intrinsic
def borrowed(_: Any, arrays: Any) -> Any:
    """A tuple of arrays that keeps no count of references. The caller must keep the original alive.

    numba counts atomically at each call, which short starts notice, above all when threads share an array.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        views = []
        for kind, value in zip(arrays, cgutils.unpack_tuple(builder, values[0]), strict=True):
            view = context.make_array(kind)(context, builder, value)
            view.meminfo = view.meminfo.type(None)
            views.append(view._getvalue())
        return context.make_tuple(builder, arrays, views)

    return arrays(arrays), generate


for _pair in (
    (operator.add, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
    (operator.truediv, "fdiv"),
):
    _define(*_pair)
