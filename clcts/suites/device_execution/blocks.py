"""Blocks that are called directly."""

from collections.abc import Callable
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    UINT,
    WIDTHS,
    Element,
    Fixture,
    Formula,
    Formulas,
    KernelSet,
    Part,
    Source,
    Tag,
)

from . import suite
from .launch import PRELUDE, run

_BEFORE = """
typedef uint (^Unary)(uint);
typedef struct { uchar tag; uint words[2]; } Box;
constant uint table[] = {5, 6, 7};
global uint outer = 11;
uint (^const tripled)(uint) = ^(uint n) { return 3 * n; };
uint (^constant doubled)(uint) = ^(uint n) { return 2 * n; };
Unary plus_outer = ^(uint n) { return n + outer + table[n % 3]; };
uint in_function(uint x, uint y) { Unary f = ^(uint n) { return n * y; }; return f(x) + f(1); }
"""
# `f` adds `b` to its argument.
_F = "Unary f = ^(uint n) { return n + b; };"
USES: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "program_scope": ("tripled(a)", lambda v: 3 * v.a),
    "program_data": ("plus_outer(a)", lambda v: v.a + 16 + v.a % 3),
    "constant": ("doubled(a)", lambda v: 2 * v.a),
    "kernel_scope": (f"{_F} f(a)", lambda v: v.a + v.b),
    "function_scope": ("in_function(a, b)", lambda v: (v.a + 1) * v.b),
    "static": (
        "static uint (^const same)(uint) = ^(uint n) { return ~n; }; same(a)",
        lambda v: ~v.a,
    ),
    "literal": ("uint r = ^uint(uint n) { return n ^ b; }(a); r", lambda v: v.a ^ v.b),
    "no_parameters": ("uint (^f)(void) = ^{ return a - b; }; f()", lambda v: v.a - v.b),
    "empty": ("void (^f)(void) = ^{}; f(); a", lambda v: v.a),
    "nested": (
        "Unary f = ^(uint n) { Unary g = ^(uint m) { return m * n + tripled(b); }; return g(a); "
        "}; f(7)",
        lambda v: v.a * 7 + 3 * v.b,
    ),
    "in_for": (
        f"{_F} uint r = 0; for (uint k = f(0); k != f(a % 4); k = f(k + 1 - b)) r += f(1); r",
        lambda v: v.a % 4 * (v.b + 1),
    ),
    "in_while": (f"{_F} uint k = 0; while (f(k) != b + a % 5) k++; k", lambda v: v.a % 5),
    "in_do": (
        "uint r = a, k = 0; do { Unary f = ^(uint n) { return n * 2 + k; }; r = f(r); } "
        "while (++k < 3); r",
        lambda v: 8 * v.a + 4,
    ),
    "in_if": (
        f"{_F} uint r = 1; if (f(a) & 1) {{ Unary g = ^(uint n) {{ return n - a; }}; r = g(b); "
        f"}}; r",
        lambda v: np.where((v.a + v.b) & 1, v.b - v.a, 1),
    ),
    "in_conditional": (f"{_F} f(a) & 1 ? a : b", lambda v: np.where((v.a + v.b) & 1, v.a, v.b)),
    "in_switch": (
        f"{_F} uint r = 0; switch (f(a) % 3) {{ case 0: r = f(1); break; case 1: r = tripled(a); "
        f"}}; r",
        lambda v: np.choose(((v.a + v.b) % 3).astype(np.intp), [v.b + 1, 3 * v.a, 0]),
    ),
    "captured_when_made": (
        "uint x = a; Unary f = ^(uint n) { return n + x; }; x = b; f(x)",
        lambda v: v.a + v.b,
    ),
    "captured_volatile": (
        "volatile uint x = a; Unary f = ^(uint n) { return n + x; }; f(b)",
        lambda v: v.a + v.b,
    ),
    "captured_structure": (
        "Box box = {1, {a, b}}; Unary f = ^(uint n) { return box.words[n]; }; box.words[1] = 0; "
        "f(b & 1)",
        lambda v: np.where(v.b & 1, v.b, v.a),
    ),
    "captured_pointer": (
        "uint x = a, *p = &x; void (^f)(void) = ^{ *p += b; }; f(); f(); x",
        lambda v: v.a + 2 * v.b,
    ),
    "structure_in_and_out": (
        "Box (^f)(Box) = ^(Box box) { box.words[1] += box.words[0]; return box; }; "
        "Box box = {1, {a, b}}; f(box).words[1] + box.words[1]",
        lambda v: v.a + 2 * v.b,
    ),
    "mixed_arguments": (
        "uint (^f)(uchar, float, uint2, short) = ^(uchar c, float x, uint2 w, short s) "
        "{ return c + (uint)x + w.y + s; }; f(a, b % 99, (uint2)(a, b), -2)",
        lambda v: v.a % 256 + v.b % 99 + v.b - 2,
    ),
    "pointer_arguments": (
        "uint (^f)(global const uint *, constant uint *, uint *) = "
        "^(global const uint *g, constant uint *c, uint *p) { return *p = g[i] + *c; }; "
        "uint x; f((global const uint *)in, table + b % 3, &x); x",
        lambda v: v.a + 5 + v.b % 3,
    ),
    "union_enum_and_array": (
        "typedef union { uint word; float real; } Either; enum Sign { MINUS = -1, PLUS = 1 }; "
        "uint (^f)(Either, enum Sign, uint[2]) = "
        "^(Either e, enum Sign s, uint pair[2]) { return e.word + s * pair[1]; }; "
        "Either e = {a}; uint pair[] = {a, b}; f(e, MINUS, pair)",
        lambda v: v.a - v.b,
    ),
    "many_arguments": (
        f"uint (^f)({', '.join(['uint'] * 17)}) = ^({', '.join(f'uint n{k}' for k in range(17))}) "
        f"{{ return {' + '.join(f'n{k} * {k + 1}' for k in range(17))}; }}; f({'a, ' * 16}b)",
        lambda v: 136 * v.a + 17 * v.b,
    ),
    "pointer_result": (
        "uint pair[] = {a, b}, *p = pair; uint *(^f)(uint) = ^(uint n) { return p + n % 2; }; "
        "*f(a) += 1; pair[0] ^ pair[1]",
        lambda v: np.where(v.a & 1, v.a ^ (v.b + 1), (v.a + 1) ^ v.b),
    ),
    "float_result": (
        "float (^f)(uint) = ^(uint n) { return n % 99 + 0.5f; }; (uint)(2 * f(a))",
        lambda v: 2 * (v.a % 99) + 1,
    ),
    "goto_inside": (
        "Unary f = ^(uint n) { if (n & 1) goto done; n += b; done: return n; }; f(a)",
        lambda v: np.where(v.a & 1, v.a, v.a + v.b),
    ),
    "local_typedef": (
        "typedef uint (^Binary)(uint, uint); Binary f = ^(uint m, uint n) { return m - n; "
        "}, g = f; g(a, b)",
        lambda v: v.a - v.b,
    ),
    "builtins": (
        "Unary f = ^(uint n) { return max(n, b) + (uint)get_global_id(0); }; f(a)",
        lambda v: np.maximum(v.a, v.b) + np.arange(len(v.a))[:, None],
    ),
    "jumps_inside": (
        "Unary f = ^(uint n) { for (uint k = 0;; k++) { if (k == n % 4) return k; } }; "
        "uint r = 0; for (uint k = 0; k < 2; k++) r += f(a + k); r",
        lambda v: v.a % 4 + (v.a + 1) % 4,
    ),
    "barrier": (
        "local uint *p = shared; Unary f = ^(uint n) { p[get_local_id(0)] = n; "
        "barrier(CLK_LOCAL_MEM_FENCE); "
        "return p[get_local_size(0) - 1 - get_local_id(0)]; }; "
        "uint r = f(a); barrier(CLK_LOCAL_MEM_FENCE); f(r)",
        lambda v: v.a,
    ),
}


def _use(use: str) -> Part:
    text, model = USES[use]
    return Part(
        [Formula(text, UINT, model)],
        {"a": UINT, "b": UINT},
        "local uint shared[37];" if use == "barrier" else "",
    )


BLOCKS = Formulas(_use, apart=["use"], prelude=_BEFORE, use=list(USES))


@suite.test(Tag.KHRONOS, cases=BLOCKS.axes, effort=10)
def test_execute_block(t: Fixture, use: str) -> None:
    """A block is called like a function, and has copies of the variables that it names."""
    BLOCKS.check(t, use)


def _captor(scalar: Element) -> str:
    """A byte lies before each vector, so that the captured values need padding."""
    loads = stores = ""
    for k, n in enumerate(WIDTHS):
        name, at = scalar.vector(n).c_name, f"16 * ({len(WIDTHS)} * i + {k}) + gap{n} - i - {n}"
        loads += f"    uchar gap{n} = i + {n}; {name} v{n} = *(global {name} *)(in + 16 * i);\n"
        stores += f"        *(global {name} *)(out + {at}) = v{n};\n"
    return f"""
kernel void $name(global $scalar *in, global int *status, global $scalar *out)
{{
    size_t i = get_global_id(0);
{loads}    status[i] = enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{{
{stores}    }});
}}"""


CAPTORS = KernelSet(_captor, prelude=PRELUDE, scalar=ALL_SCALARS)


@suite.test(cases=CAPTORS.axes, effort=20)
def test_enqueue_captures(t: Fixture, scalar: Element) -> None:
    """A child gets its parent's values of each type."""
    data, before = t.array(scalar, (9, 1, 16)), t.array(scalar, (9, len(WIDTHS), 16))
    model = np.where(np.arange(16) < np.array(WIDTHS)[:, None], data, before)
    run(t, t.kernel(*CAPTORS[scalar]), [data], before, model, len(data))


# Each adds 1 to the cell, and sets `s` to 0.
SPELLINGS = {
    "array_for_event": "clk_event_t e[1]; "
    "s = enqueue_kernel(QUEUE, NO_WAIT, ONE, 0, NULL, e, ^{ *cell += 1; }); release_event(*e);",
    "null_queue_as_argument": "if (get_global_id(0)) enqueue_kernel(CLK_NULL_QUEUE, NO_WAIT, "
    "ONE, ^{}); "
    "*cell += 1;",
    "null_event": "*cell += !is_valid_event(CLK_NULL_EVENT);",
    "queue_compared": "*cell += QUEUE != CLK_NULL_QUEUE;",
}
SPELLED = KernelSet(
    "kernel void $name(global int *status, global uint *cell) { int s = 0; "
    "$spelling *status = s; }",
    prelude=PRELUDE,
    per_build=1,
    spelling=SPELLINGS,
)


TYPED_LOCALS = Source(
    PRELUDE
    + """
kernel void parent(global int *status, global uint *cell)
{
    *status = enqueue_kernel(QUEUE, NO_WAIT, ONE, ^(local uchar *a, local uint4 *b) {
        *a = 1, *b = (uint4)(2, 3, 4, 5);
        barrier(CLK_LOCAL_MEM_FENCE);
        *cell += *a + b->w + (size_t)b % 16;
    }, 1, 16);
}"""
)


@suite.test(needs=["cl_khr_device_enqueue_local_arg_types"], effort=50)
def test_typed_local_arguments(t: Fixture) -> None:
    """A block's local arguments may point to any type."""
    cell = t.array(UINT, 1)
    run(t, t.kernel(TYPED_LOCALS, "parent"), [], cell, cell + 6, 1)


@suite.test(cases=SPELLED.axes, effort=50)
def test_valid_spelling(t: Fixture, spelling: str) -> None:
    """Blocks, queues and events may be written wherever C's rules for their types allow."""
    cell = t.array(UINT, 1)
    run(t, t.kernel(*SPELLED[spelling]), [], cell, cell + 1, 1)
