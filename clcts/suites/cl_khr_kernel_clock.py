"""The clocks that a kernel can read."""

from dataclasses import dataclass

import numpy as np

from clcts.harness import Allowed, Fixture, Info, KernelSet, Source, Suite, Tag, axes, uints

EXTENSION = "cl_khr_kernel_clock"

suite = Suite(
    EXTENSION,
    needs=[EXTENSION, "int64", "source"],
    binary=f"extensions/{EXTENSION}/test_{EXTENSION}",
    title=EXTENSION,
)


@dataclass(frozen=True)
class Scope:
    """`bit` is its capability, and `word` ends the names of its functions."""

    label: str
    word: str
    bit: int


SCOPES = (
    Scope("device", "device", 1),
    Scope("workgroup", "work_group", 2),
    Scope("subgroup", "sub_group", 4),
)
READINGS = 12
_READS = {"plain": "clock_read_{0}()", "hilo": "joined(clock_read_hilo_{0}())"}
_FORMS = {"plain": ("plain", "plain"), "hilo": ("hilo", "hilo"), "in_turn": ("plain", "hilo")}


def _kernel(scope: Scope, form: tuple[str, str]) -> str:
    """It reads until the clock has moved, and then after each of some stretches of work."""
    even, odd = (_READS[name].format(scope.word) for name in form)
    return f"""
kernel void $name(uint x, global uint *out)
{{
    ulong first = {even}, latest = first;
    for (uint k = 0; k < 1 << 26 && latest == first; k++)
        latest = {even};
    uint has_moved = latest != first, falls = latest < first;
    for (uint n = 0; n < {READINGS}; n++) {{
        for (uint k = 0; k < 1000; k++)
            x = x * x + (uint)latest;
        ulong now = n % 2 ? {even} : {odd};
        falls += now < latest;
        latest = now;
    }}
    vstore3((uint3)(has_moved, falls, x), get_global_id(0), out);
}}"""


KERNELS = KernelSet(
    _kernel,
    prelude="ulong joined(uint2 x) { return upsample(x.hi, x.lo); }\n",
    needs=[EXTENSION],
    scope=SCOPES,
    form=_FORMS,
)


def _has(t: Fixture, scope: Scope) -> bool:
    return bool(t.query(t.device_id, Info.DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR) & scope.bit)


@suite.test(
    Tag.KHRONOS, name="test_{}_scope", each=SCOPES, cases=axes(form=_FORMS, items=(1, 4)), effort=20
)
def test_clock(t: Fixture, scope: Scope, form: tuple[str, str], items: int) -> None:
    """The clock moves, in both forms alike. It falls at most once, as it may wrap around."""
    if not _has(t, scope):
        t.skip("the device has no clock of this scope")
    least, most = (np.tile(uints(bounds), items) for bounds in ([1, 0, 0], [1, 1, 2**32 - 1]))
    what = f"whether the clock moved, how often it fell in {READINGS} readings, and any number"
    t.compute(
        t.kernel(*KERNELS[scope, form]),
        [t.rng.getrandbits(32)],
        Allowed.between(least, most),
        items,
        what,
    )


@suite.test(cases=axes(scope=SCOPES), needs=["opencl_3_0"])
def test_feature_macros(t: Fixture, scope: Scope) -> None:
    """A scope's macro is defined, and listed, just if the device has that clock."""
    macro, has = f"__opencl_c_kernel_clock_scope_{scope.word}", _has(t, scope)
    body = f"    *out = 0;\n#ifdef {macro}\n    *out = 1;\n#endif\n"
    text = f"kernel void ask(global uint *out)\n{{\n{body}}}"
    t.compute(t.kernel(Source(text), "ask"), [], uints([has]), 1, f"whether {macro} is defined")
    listed = dict(t.query(t.device_id, Info.DEVICE_OPENCL_C_FEATURES))
    t.expect_answers(
        (macro in listed) == has, f"CL_DEVICE_OPENCL_C_FEATURES is wrong about {macro}"
    )
