"""Generic pointers between functions and programs, and to the host's memory."""

import numpy as np

from clcts.harness import (
    UINT,
    Array,
    Error,
    Fixture,
    Formula,
    Grid,
    HostMemory,
    Info,
    Kernel,
    Local,
    MapFlags,
    MemFlags,
    Part,
    Source,
    Tag,
    axes,
)
from clcts.harness.support import sections

from . import suite
from .cells import check, formulas, part, setup

_GROW = "uint grow(uint *p, uint by) { return *p = *p * 3 + by; }\n"


def _calls(inlining: str) -> Part:
    before = f"__attribute__(({inlining})) {_GROW.replace('grow', inlining + '_grow')}"
    calls = "".join(f"{inlining}_grow({cell}, n); " for cell in "glqlg")
    text = f"{setup()} for (uint n = 0; n < 2 + (k > 2); n++) {{ {calls}}}; (uint3)(*g, *l, *q)"
    model = Formula(
        text, UINT.vector(3), lambda v: np.hstack([v.a * 81 + 4, v.b * 81 + 4, v.c * 9 + 1])
    )
    return part([model], before=before)


CALLS = formulas(_calls, inlining=("noinline", "always_inline"))


@suite.test(Tag.KHRONOS, cases=CALLS.axes)
def test_multiple_calls_same_function(t: Fixture, inlining: str) -> None:
    """One function serves each address space in turn."""
    check(t, CALLS, inlining)


# No flag of a fence has the highest bit.
_GROW_APART = _GROW.replace("+ by;", "+ by + (get_fence(p) >> 31);")
_CALLER = """uint grow(uint *p, uint by);
kernel void caller(global uint *cells, local uint *room, global uint *out)
{
    size_t i = get_global_id(0);
    local uint *l = room + get_local_id(0);
    uint own = *l = cells[i];
    grow(cells + i, 1), grow(l, 2), grow(&own, 3);
    vstore3((uint3)(cells[i], *l, own), i, out);
}
"""


def _call(t: Fixture, kernel: Kernel, flags: MemFlags = MemFlags.NONE) -> None:
    grid = t.grid(kernel, (13,), (5,))
    x = t.array(UINT, (len(grid), 1))
    cells = t.buffer(flags, holding=x)
    t.compute(kernel, [cells, Local(52)], 3 * x + np.arange(1, 4, dtype=np.uint32), grid)
    mapping = t.queue.map(cells, MapFlags.READ)
    t.expect_equal(mapping.memory, 3 * x + 1, "the mapped cells")
    mapping.unmap()


@suite.test(Tag.KHRONOS, cases=axes(unit=("object", "library")), effort=100)
def test_library_function(t: Fixture, unit: str) -> None:
    """A function that was compiled apart serves each address space."""
    t.need("linker")
    caller, callee = programs = [t.context.program(text) for text in (_CALLER, _GROW_APART)]
    for program in programs:
        program.compile(t.context.devices, f"-cl-std={t.device.language}")
    if unit == "library":
        callee = t.context.link([callee], "-create-library")
    _call(t, t.context.link([caller, callee]).kernel("caller"))


WHOLE = Source(_GROW + _CALLER)


@suite.test(Tag.KHRONOS, cases=axes(flags=(MemFlags.USE_HOST_PTR, MemFlags.ALLOC_HOST_PTR)))
def test_generic_ptr_to_host_mem(t: Fixture, flags: MemFlags) -> None:
    """A generic pointer reaches a buffer that lies in the host's memory."""
    _call(t, t.kernel(WHOLE, "caller"), flags)


# Each kind of SVM, by its feature. Without flags it is the host's own memory.
GRAINS = {
    "svm": MemFlags.READ_WRITE,
    "svm_fine_buffers": MemFlags.SVM_FINE_GRAIN_BUFFER,
    "svm_atomics": MemFlags.SVM_FINE_GRAIN_BUFFER | MemFlags.SVM_ATOMICS,
    "svm_fine_system": None,
}


@suite.test(Tag.KHRONOS, needs=["svm"])
def test_generic_ptr_to_host_mem_svm(t: Fixture) -> None:
    """A generic pointer reaches each kind of shared virtual memory that the device has."""
    kernel = t.kernel(WHOLE, "caller")
    grid = t.grid(kernel, (13,), (5,))
    for feature, flags in GRAINS.items():
        if t.device.has(feature):
            x = t.array(UINT, (len(grid), 1))
            cells = t.host(x) if flags is None else t.context.svm(flags, x.nbytes).memory
            _call_on_shared(t, kernel, grid, x, cells)


def _call_on_shared(t: Fixture, kernel: Kernel, grid: Grid, x: Array, cells: HostMemory) -> None:
    got = t.poisoned(3 * x + 1)
    t.call("clEnqueueSVMMemcpy", t.queue, True, cells, t.host(x), x.nbytes, 0, None, None)
    t.compute(kernel, [cells, Local(52)], 3 * x + np.arange(1, 4, dtype=np.uint32), grid)
    t.call("clEnqueueSVMMemcpy", t.queue, True, got, cells, x.nbytes, 0, None, None)
    t.expect_equal(got, 3 * x + 1, "the shared memory")


@suite.test(Tag.KHRONOS, effort=200)
def test_max_number_of_params(t: Fixture) -> None:
    """A function takes as many pointers as fit in a kernel's parameters, of each space in turn."""
    size = t.query(t.device_id, Info.DEVICE_MAX_PARAMETER_SIZE)
    count = min(size // (t.device.address_bits // 8), 255)
    cells = [f"{('in', 'room', 'own')[n % 3]} + {n}" for n in range(count)]
    parameters = ", ".join(f"const uint *p{n}" for n in range(count))
    source = Source(f"""
__attribute__((noinline)) void gather(global uint *out, {parameters})
{{
    {" ".join(f"out[{n}] = *p{n};" for n in range(count))}
}}
kernel void many(global const uint *in, local uint *room, global uint *out)
{{
    uint own[{count}];
    for (int n = 0; n < {count}; n++) room[n] = in[n] + 1, own[n] = in[n] + 2;
    gather(out, {", ".join(cells)});
}}""")
    x = t.array(UINT, count)
    t.compute(
        t.kernel(source, "many"), [x, Local(x.nbytes)], x + np.arange(count, dtype=np.uint32) % 3, 1
    )


# A statement, the pointer that makes it an error, and one that makes it valid.
MISTAKES = {
    "constant_to_generic": ("p = {};", "c", "g"),
    "constant_cast_to_generic": ("p = (int *){};", "c", "l"),
    "generic_cast_to_constant": ("c = (constant int *){};", "p", "c"),
    "generic_to_global": ("g = {};", "p", "g"),
    "generic_to_local": ("l = {};", "p", "l"),
    "cast_between_named": ("g = (global int *){};", "l", "p"),
    "named_compared": ("*p = g == {};", "l", "p"),
    "named_chosen": ("p = *g ? g : {};", "l", "p"),
}
_FRAME = (
    "kernel void {}(global int *g, local int *l, constant int *c) {{ int *p = g; {} "
    "*p += *g + *l + *c; }}\n"
)
MENDED = Source(
    "".join(_FRAME.format(name, text.format(right)) for name, (text, _, right) in MISTAKES.items())
)


@suite.test(Tag.VALIDATION, cases=axes(mistake=list(MISTAKES)), effort=20)
def test_invalid_conversion(t: Fixture, mistake: str) -> None:
    """The compiler refuses to mix constant with generic pointers, or two named spaces."""
    t.kernel(MENDED, mistake)
    text, wrong, _ = MISTAKES[mistake]
    program = t.context.program(_FRAME.format(mistake, text.format(wrong)))
    with t.expect_error(Error.BUILD_PROGRAM_FAILURE, "clBuildProgram", sections.C_ADDRESS_SPACES):
        t.context.build(program)
