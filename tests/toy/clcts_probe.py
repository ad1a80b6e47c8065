"""A suite that uses the harness's rarer features, and misuses it."""

import time
from functools import partial

import numpy as np

from clcts.harness import (
    FLOAT,
    SHORT,
    UINT,
    Addressing,
    Error,
    Filter,
    Formula,
    Formulas,
    Handles,
    Info,
    Local,
    MemFlags,
    Operation,
    Operations,
    Part,
    Source,
    Suite,
    Tag,
    axes,
    exactly,
    uints,
)

suite = Suite(
    "probe",
    binary="Probes/test_cl_probe",
    title="The Probe",
    titles={"Probing (small)": "small", "Probing (large)": "large"},
    words={"small": ["*/size=1"], "CL_[XY]": ["*/edge=x"], "-q": [], "--path *": []},
    choices=[{"large": ["*/size=2"]}],
)

ARGUMENTS = Source(
    """
typedef struct { int whole; float real; } pair;

kernel void take(global float *out, short s, float3 v, pair p, local float *room, global int *none)
{
    size_t i = get_global_id(0) - 1 + 2 * (get_global_id(1) - 2) + 6 * (get_global_id(2) - 3);
    room[get_local_id(0)] = s + v.z;
    out[i] = room[get_local_id(0)] + p.whole + p.real + (none != 0) + i;
}
""",
    language=None,
)


@suite.test(Tag.KHRONOS, cases=axes(size=(1, 2), edge="xy"), upstream="2Darray")
def test_2darray(t, size, edge):
    """Upstream's name has a capital."""
    t.expect_that(size == 1, "too large")


@suite.test(Tag.KHRONOS)
def test_arguments(t):
    """Every kind of argument, in three dimensions."""
    expected = np.arange(24, dtype="f4") + np.float32(-7 + 3.5 + 100 + 0.25)
    out, pair = t.buffer(unlike=expected), np.array([(100, 0.25)], "i4,f4")
    arguments = [out, SHORT(-7), FLOAT.vector(3)(1, 2, 3.5), pair, Local(8), None]
    t.queue.launch(
        t.kernel(ARGUMENTS, "take"), arguments, (2, 3, 4), local=(2, 1, 1), offset=(1, 2, 3)
    )
    t.expect_contents(out, expected)


@suite.test()
def test_programs(t):
    """Compiles, links, saves and loads."""
    header, main = (
        t.context.program("#define N 9"),
        t.context.program(['#include "n.h"\n', "kernel void k(global uint *x) { *x = N; }"]),
    )
    main.compile(t.context.devices, headers={"n.h": header})
    again = t.context.program_from_binary(t.context.link([main]).binary())
    again.build([], None)
    out = t.buffer(unlike=uints(9))
    t.context.new_queue(profiling=True).launch(again.kernel("k"), [out], 1, event=True).wait()
    t.expect_contents(out, uints(9))


@suite.test()
def test_call_makes_any_object(t):
    """Each is released by its own call."""
    context = t.call("clCreateContext", None, 1, Handles(t.context.devices), None, None)
    queue = t.call("clCreateCommandQueue", context, t.queue.device, 0)
    sampler = t.call("clCreateSampler", context, False, Addressing.NONE, Filter.NEAREST)
    t.call("clSVMAlloc", context, MemFlags.READ_WRITE, 64, 0)
    t.expect_info(t.call("clCreateUserEvent", context), Info.EVENT_CONTEXT, context)
    t.expect_info(queue, Info.QUEUE_CONTEXT, context)
    t.expect_info(sampler, Info.SAMPLER_FILTER_MODE, Filter.NEAREST)
    t.expect_info(context, Info.CONTEXT_DEVICES, t.context.devices)
    broken = t.context.program("void missing(void); kernel void k() { missing(); }")
    broken.compile(t.context.devices)
    with t.expect_error(Error.LINK_PROGRAM_FAILURE, "clLinkProgram", ""):
        t.context.link([broken])


@suite.test()
def test_extension(t):
    """An extension's function is looked up."""
    with t.expect_error(None, "clCreateProgramWithILKHR", ""):
        t.call("clCreateProgramWithILKHR", t.context, None, 0)


@suite.test()
def test_scope(t):
    """An outer user event outlasts a scope."""
    data, outer = t.random(64), t.context.user_event()
    buffer = t.buffer(size=64)
    with t.scope():
        inner = t.context.user_event()
        written = t.queue.write(buffer, t.host(data), blocking=False, after=[outer, inner])
    t.expect_held(written)
    outer.set()
    t.expect_contents(buffer, data)


@suite.test()
def test_sources(t):
    """Equal sources are one program."""
    text = "kernel void k() {}"
    t.expect_that(t.kernel(Source(text), "k") is t.kernel(Source(text), "k"), "built twice")


@suite.test()
def test_long(t):
    """Outlasts --timeout 1, with signs of life."""
    for _ in range(20):
        time.sleep(0.1)
        t.progress()
    t.expect_that(True, "")


@suite.test(
    cases=axes(slip=("no_call", "other_call_fails", "too_wide", "null_first", "wrong_error"))
)
def test_misuse(t, slip):
    """Not all of these are the driver's fault."""
    buffer = t.buffer(size=64)
    with t.expect_error(Error.INVALID_EVENT, "clGetMemObjectInfo", "A Section"):
        if slip == "other_call_fails":
            t.buffer(size=0)
        elif slip != "no_call":
            name = {"too_wide": 2**32 + Info.MEM_SIZE, "wrong_error": 0}.get(slip, Info.MEM_SIZE)
            t.call(
                "clGetMemObjectInfo",
                None if slip == "null_first" else buffer,
                name,
                8,
                uints([0, 0]),
                None,
            )


# What spoils one case. The layer can crash on the second, and the third strikes at any launch.
FLAWS = {
    "refused": "no_such_type x;",
    "crashes_build": "/* k_short_3( */",
    "crashes_launch": "*(volatile global int *)(get_global_offset(0) + 16) = 0;",
}


def _flawed(flaw, kernel, member):
    return flaw if (kernel, member) == (1, 2) else ""


def _formula(flaw, kernel, member):
    formula = Formula(f"a + {member}", UINT, lambda v: v.a + member)
    return Part([formula], {"a": UINT}, outer=_flawed(flaw, kernel, member))


def _operation(flaw, kernel, member):
    first = _flawed(flaw, kernel, member)
    return Operation([UINT], {f"x + {member}": UINT}, lambda _, x: exactly(x + member), first=first)


SHARED = {
    f"{name}_{label}": kind(partial(make, flaw), apart=["kernel"], kernel=range(3), member=range(4))
    for name, kind, make in (
        ("formulas", Formulas, _formula),
        ("operations", Operations, _operation),
    )
    for label, flaw in FLAWS.items()
}


@suite.test(each=SHARED, name="test_{}", cases=axes(kernel=range(3), member=range(4)))
def _shared(t, table, kernel, member):
    """One case spoils the kernel that it shares."""
    table.check(t, kernel, member)


@suite.test(cases=axes(need=("fp64", "cl_no_such_extension")))
def test_needs(t, need):
    """A source's needs give its skip, and its pragma."""
    source = Source("kernel void k(global uint *x) { *x = sizeof(double); }", needs=[need])
    t.compute(t.kernel(source, "k"), [], uints(8), 1)
    text = t.query(t.kernel(source, "k").program, Info.PROGRAM_SOURCE)
    t.expect_that(text.startswith("#pragma OPENCL EXTENSION cl_khr_fp64 : enable"), text)
