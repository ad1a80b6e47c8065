"""The functions under build options, each of which waives only so much."""

from collections.abc import Sequence
from dataclasses import replace

from clcts.harness import DOUBLE, FLOAT, FLOATS, HALF, Element, Fixture, Operation, Operations, axes
from clcts.models.math.functions import ALL, BY_NAME, Function
from clcts.models.math.models import Build

from . import suite

_FUNCTIONS = [function for function in ALL if function.label != "nan"]
# Those that drivers replace by faster ones.
_REPLACED = """acos asin atan atan2 cbrt cos cosh cospi divide exp exp10 exp2 expm1 fma fmod hypot
    log log10 log1p log2 pow pown powr rootn rsqrt sin sincos sinh sinpi sqrt tan tanh"""


def _call(function: Function, scalar: Build, width: int) -> Operation:
    return replace(function.operation(scalar, width, scale=0.5), measures=False)


def _register(
    name: str,
    like: Build,
    scalars: Sequence[Element],
    widths: Sequence[int],
    functions: Sequence[Function] = _FUNCTIONS,
    per_kernel: int = 16,
) -> None:
    builds = [replace(like, label=scalar.label, scalar=scalar) for scalar in scalars]
    cases = axes(function=functions, scalar=builds, width=widths)
    kernels = [
        Operations(_call, function=functions[n : n + per_kernel], scalar=builds, width=widths)
        for n in range(0, len(functions), per_kernel)
    ]

    @suite.test(name=f"test_{name}", cases=cases, family=name, effort=30)
    def test(t: Fixture, function: Function, scalar: Build, width: int) -> None:
        """Each function keeps to the limits that this build option leaves it."""
        kernels[functions.index(function) // per_kernel].check(t, function, scalar, width)


_register("unoptimised", Build("", FLOAT, "-cl-opt-disable"), FLOATS, [2])
_register(
    "denorms_are_zero",
    Build("", FLOAT, "-cl-denorms-are-zero", flushes=True),
    [FLOAT, DOUBLE],
    [1, 4],
)
_register(
    "finite_math",
    Build("", FLOAT, "-cl-finite-math-only -cl-no-signed-zeros", finite=True),
    [FLOAT, DOUBLE],
    [3],
)
_register(
    "relaxed_other_types",
    Build("", FLOAT, "-cl-fast-relaxed-math", flushes=True, finite=True, relaxed=True),
    [HALF, DOUBLE],
    [1, 4],
    [BY_NAME[name] for name in _REPLACED.split()],
    per_kernel=1,
)
