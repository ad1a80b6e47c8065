"""Atomic objects: their sizes and initial values, special floats, and arguments that vary."""

import numpy as np

from clcts.harness import (
    UINT,
    Element,
    Fixture,
    KernelSet,
    Source,
    axes,
    uints,
)

from . import suite
from .floats import check_special_floats
from .kernels import EVERY_TYPE, PLACES, Place, sized
from .launches import Launches
from .ordering import why_not

_LOAD = "#define LOAD(p) atomic_load_explicit(p, memory_order_relaxed, memory_scope_work_group)\n"
TYPES = EVERY_TYPE[:-1]

SIZES = KernelSet(
    "kernel void $name(global uint *out) { "
    "out[0] = sizeof(atomic_$scalar), out[1] = sizeof(atomic_flag); }",
    scalar=TYPES,
)


@suite.test(cases=SIZES.axes)
def test_atomic_sizes(t: Fixture, scalar: Element) -> None:
    """An atomic type is as large as its plain type, and a flag has 32 bits."""
    model = uints([sized(t, scalar).size, 4])
    t.queue.launch(t.kernel(*SIZES[scalar]), [out := t.buffer(unlike=model)], 1)
    t.expect_contents(out, model, "the sizes of the type and of a flag")


INITIAL = KernelSet(
    """
global atomic_$scalar ${name}_given = ATOMIC_VAR_INIT(($scalar)-42), ${name}_zero;
global atomic_flag ${name}_flag = ATOMIC_FLAG_INIT;
kernel void $name(global $scalar *out)
{
    static global atomic_$scalar inner;
    out[0] = LOAD(&${name}_given), out[1] = LOAD(&${name}_zero), out[2] = LOAD(&inner);
    for (int k = 3; k < 5; k++)
        out[k] = atomic_flag_test_and_set_explicit(&${name}_flag, memory_order_relaxed,
                                                   memory_scope_work_group);
    atomic_flag_clear_explicit(&${name}_flag, memory_order_relaxed, memory_scope_work_group);
}""",
    prelude=_LOAD,
    scalar=TYPES,
)


@suite.test(cases=INITIAL.axes, needs=["program_variables"])
def test_atomic_initializers(t: Fixture, scalar: Element) -> None:
    """A static atomic starts with its initializer or 0, and ATOMIC_FLAG_INIT is clear."""
    model = np.array([-42, 0, 0, 0, 1]).astype(sized(t, scalar).dtype)
    t.queue.launch(t.kernel(*INITIAL[scalar]), [out := t.buffer(unlike=model)], 1)
    t.expect_contents(out, model)


@suite.test(
    each=("add", "sub", "min", "max"),
    cases=axes(scalar=[s for s in EVERY_TYPE if s.dtype.kind == "f"], place=PLACES[:2]),
    family="c11_fetch_{}",
)
def test_special_floats(t: Fixture, operation: str, scalar: Element, place: Place) -> None:
    """Infinities and zeros follow arithmetic, and min and max pass over a quiet NaN."""
    check_special_floats(Launches(t, f"fetch_{operation}", scalar, place, place.spaces[0]))


BITWISE = KernelSet(
    """
kernel void $name(global atomic_$scalar *cells, global const $scalar *expected, global uint *out)
{
    $scalar seen = expected[get_global_id(0)];
    out[get_global_id(0)] = atomic_compare_exchange_strong_explicit(
        cells + get_global_id(0), &seen, 1, memory_order_relaxed, memory_order_relaxed,
        memory_scope_work_group);
}""",
    scalar=[scalar for scalar in EVERY_TYPE if scalar.label in ("float", "double")],
)


@suite.test(cases=BITWISE.axes, needs=["fp32_infinities"], effort=20)
def test_compare_is_bitwise(t: Fixture, scalar: Element) -> None:
    """To a compare, the two zeros differ and a NaN equals itself."""
    cells, expected = np.array([[0.0, -0.0, np.nan, 0.0], [-0.0, 0.0, np.nan, 0.0]], scalar.dtype)
    t.compute(t.kernel(*BITWISE[scalar]), [cells, expected], uints([0, 0, 1, 1]), len(cells))


VARYING = Source("""
uint add(volatile global atomic_uint *cell, uint x, memory_order order, memory_scope scope)
{
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope);
    return atomic_fetch_add_explicit(cell, x, order, scope);
}

kernel void vary(global atomic_uint *cells, global const uint *x, global uint *olds)
{
    memory_order orders[] = {memory_order_relaxed, memory_order_acquire, memory_order_release,
                             memory_order_acq_rel, memory_order_seq_cst};
    size_t i = get_global_id(0);
    olds[i] = add(cells + i, x[i], orders[x[i] % 5],
                  x[i] & 8 ? memory_scope_device : memory_scope_work_group);
}
""")


@suite.test(needs=["order_acq_rel", "order_seq_cst", "scope_device"])
def test_order_chosen_at_run_time(t: Fixture) -> None:
    """An order and a scope are arguments like any other, and need not be constants."""
    if why := why_not(t, "seq_cst", "device"):
        t.skip(why)
    initial, x = t.array(UINT, (2, 256))
    cells, olds = t.buffer(holding=initial), t.buffer(unlike=initial)
    t.queue.launch(t.kernel(VARYING, "vary"), [cells, t.buffer(holding=x), olds], len(x))
    t.expect_contents(olds, initial, "what the additions returned")
    t.expect_contents(cells, initial + x, "the cells")
