"""Barriers, fences and the copies that a work-group makes together."""

import numpy as np

from clcts.harness import (
    DOUBLE,
    FLOAT,
    UCHAR,
    UINT,
    ULONG,
    USHORT,
    Argument,
    Element,
    Fixture,
    Local,
)
from clcts.harness.support import Member

from . import suite
from .building import ITEM, Modules, at, built_in, frame

SIZE, GROUPS, ROUNDS = 37, 5, 3
_PLACES = f"""{ITEM}
%me = {built_in("LocalInvocationId")}
%size = {built_in("WorkgroupSize")}
%first = OpISub %uint %i %me"""
_MEMORIES = {"local": "WorkgroupMemory", "global": "CrossWorkgroupMemory"}


def _barrier(way: str, space: str) -> tuple[str, str, list[str]]:
    """What goes before the loop, the barrier itself, and what it needs."""
    semantics = f"Ordered|{_MEMORIES[space]}"
    plain = f"OpControlBarrier Workgroup Workgroup {semantics}"
    if way == "called":
        return (
            f"%wait = function %void DontInline {{\n{plain}\nOpReturn\n}}",
            "OpFunctionCall %void %wait",
            [],
        )
    if way == "fenced":
        fence = f"OpMemoryBarrier Workgroup {semantics}"
        return "", f"{fence}\n{plain}\n{fence}", []
    if way == "named":
        made = "OpNamedBarrierInitialize (OpTypeNamedBarrier) (OpLoad %uint %NumSubgroups)"
        needs = ["cl_khr_subgroup_named_barrier", "spirv_1_1"]
        return f"%named = {made}", f"OpMemoryNamedBarrier %named Workgroup {semantics}", needs
    return "", plain, []


def _exchanging(way: str, space: str) -> Member:
    """In each round an item takes the value of the one after it."""
    before, barrier, needs = _barrier(way, space)
    row = (
        at("uint", "%board", "%first") if space == "global" else "(OpCopyObject %local_uint %tile)"
    )
    after = "(OpUMod %uint (OpIAdd %uint %me %uint:1) %size)"
    text = f"""
        kernel $name (%local_uint %tile) (%global_uint %board) (%global_uint %in) \\
            (%global_uint %out) {{
        {_PLACES}
        {before}
        %row = {row}
        %x = OpLoad %uint {at("uint", "%in")}
        OpBranch %loop
        %loop:
        %k = OpPhi %uint %uint:0 %entry %next %loop
        %held = OpPhi %uint %x %entry %taken %loop
        OpStore {at("uint", "%row", "%me", space)} %held
        {barrier}
        %taken = OpIAdd %uint (OpLoad %uint {at("uint", "%row", after, space)}) %k
        {barrier}
        %next = OpIAdd %uint %k %uint:1
        OpBranchConditional (OpULessThan %bool %next %uint:{ROUNDS}) %loop %end
        %end:
        OpStore {at("uint", "%out")} %taken
        }}"""
    return Member(text, needs=needs)


EXCHANGES = Modules(
    _exchanging, most=2, way=("plain", "called", "fenced", "named"), space=list(_MEMORIES)
)


@suite.test(cases=EXCHANGES.axes, effort=50)
def test_core_controlbarrier(t: Fixture, way: str, space: str) -> None:
    """After a barrier a work-item sees what the others of its group wrote before it."""
    with EXCHANGES.running(t, way, space) as kernel:
        grid = t.grid(kernel, (SIZE,), (GROUPS,))
        data = t.array(UINT, (GROUPS, grid.local[0]))
        expected = np.roll(data, -ROUNDS, axis=1) + np.uint32(sum(range(ROUNDS)))
        t.compute(kernel, [Local(4 * SIZE), t.buffer(size=data.nbytes), data], expected, grid)


COUNT, STRIDE = 53, 3
_COPYING = frame(
    f"""kernel $name (%uint %part) (%local_$type %tile) (%global_$type %in) (%global_$type %out) {{
%group = {built_in("WorkgroupId")}
%span = OpIMul %uint %group %uint:{COUNT * STRIDE}
%from = {at("$type", "%in", "%span")}
%to = {at("$type", "%out", "%span")}
%Event = OpTypeEvent
%events = OpVariable %private_Event[2] Function
%list = OpInBoundsAccessChain %private_Event %events %uint:0
""",
    needs=(),
)


def _copying(scalar: Element, width: int, way: str) -> Member:
    """To local memory and back. The copy in is made in two parts, with one event or two."""
    kind, half = scalar.vector(width).c_name, COUNT // 2
    into, back = {"gather": (STRIDE, 1), "scatter": (1, STRIDE)}.get(way, (1, 1))

    def copy(to: str, source: str, count: int, stride: int, event: str = "%Event:null") -> str:
        sizes = f"%size_t:{count} %size_t:{stride}"
        return f"OpGroupAsyncCopy %Event Workgroup {to} {source} {sizes} {event}"

    rest = at(kind, "%tile", f"%uint:{half}", "local"), at(kind, "%from", f"%uint:{half * into}")
    is_shared = way == "shared_event"
    text = f"""
        %one = {copy("%tile", "%from", half, into)}
        %two = {copy(*rest, COUNT - half, into, "%one" if is_shared else "%Event:null")}
        OpStore %list %two
        OpStore {at("Event", "%list", "%uint:1", "private")} %one
        OpGroupWaitEvents Workgroup %uint:{1 if is_shared else 2} %list
        OpControlBarrier Workgroup Workgroup Ordered|WorkgroupMemory
        OpStore %list ({copy("%to", "%tile", COUNT, back)})
        OpGroupWaitEvents Workgroup %uint:1 %list"""
    return Member(text, _COPYING)


COPIES = Modules(
    _copying,
    apart=["scalar", "width"],
    most=4,
    scalar=(UCHAR, USHORT, ULONG, FLOAT, DOUBLE),
    width=(1, 3, 16),
    way=("two_events", "shared_event", "gather", "scatter"),
)


@suite.test(cases=COPIES.axes, effort=20)
def test_core_groupasynccopy(t: Fixture, scalar: Element, width: int, way: str) -> None:
    """Once OpGroupWaitEvents returns, the elements have arrived, and no others are written."""
    vector = scalar.vector(width)
    t.need_local_memory(COUNT * vector.size)
    data, before = (t.array(vector, (GROUPS, COUNT * STRIDE)) for _ in range(2))
    expected, every, front = before.copy(), slice(None, None, STRIDE), slice(COUNT)
    expected[:, every if way == "scatter" else front] = data[:, every if way == "gather" else front]
    with COPIES.running(t, scalar, width, way) as kernel:
        grid, out = t.grid(kernel, (SIZE,), (GROUPS,)), t.buffer(holding=before)
        arguments: list[Argument] = [COPIES.place(scalar, width, way), Local(COUNT * vector.size)]
        t.queue.launch(
            kernel, [*arguments, t.buffer(holding=data), out], grid.items, local=grid.local
        )
        t.expect_contents(out, expected, element=vector)
