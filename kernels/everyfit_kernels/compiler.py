"""Two changes to the code that numba makes, for loops that run a handful of times on a few words.

An index that is not a constant never counts from the end, so it is not tested for its sign. Loops are
not unrolled or vectorised, which for such short ones costs more than it saves, to run and to compile.
"""

from typing import Any

from numba import types
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering


def _unsigned(signature: Any) -> Any:
    array, index, *rest = signature.args
    if not isinstance(array, types.Array):
        return signature
    if type(index) is types.Integer:
        index = types.uint64
    elif isinstance(index, types.BaseTuple) and all(isinstance(part, types.Integer) for part in index):
        from_end = [getattr(part, "literal_value", 0) < 0 for part in index]
        index = types.Tuple([types.int64 if signed else types.uint64 for signed in from_end])
    return signature.replace(args=(array, index, *rest))


class _Lower(Lower):  # type: ignore[misc]
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.function.attributes.add("optsize")

    def lower_getitem(self, result: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(
            result, expr, value, index, signature if expr.op == "static_getitem" else _unsigned(signature)
        )

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(target, index, value, _unsigned(signature))


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):  # type: ignore[misc]
    _name = "everyfit_lowering"
    lowering_class = _Lower


class Compiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [(_Lowering if stage is NativeLowering else stage, name) for stage, name in pipeline.passes]
        pipeline.finalize()
        return [pipeline]
