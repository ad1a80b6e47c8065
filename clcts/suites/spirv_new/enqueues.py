"""The instructions with which a kernel enqueues others.

Compilers make the child an entry point and pass the range by a pointer, and drivers are built for
that. The specification has a plain function and a value. So each test takes the compilers' form,
or the specified one if a driver refuses that, and each difference has a case of its own.
"""

from dataclasses import dataclass

import numpy as np

from clcts.harness import UINT, Failure, Fixture, Info, Numbers, QueueFlags, Value
from clcts.harness.support import Member

from . import suite
from .building import Modules, at, built_in, cast
from .kernels import ITEM_OF_GRID

WORDS = 24
_SHARED = f"""
    %Event = OpTypeDeviceEvent
    %Sizes = OpTypeArray %size_t %uint:3
    %Range = OpTypeStruct %uint %Sizes %Sizes %Sizes
    %Block = OpTypeStruct %uint %uint %generic_uchar %global_uint %uint
    %child = CHILD (%generic_uchar %given) {{
    %block = OpLoad %Block {cast("Block", "%given", "generic")}
    {ITEM_OF_GRID}
    %word = {at("uint", "(OpCompositeExtract %global_uint %block 3)")}
    %term = OpIAdd %uint (OpCompositeExtract %uint %block 4) {built_in("GlobalInvocationId")}
    OpStore %word (OpIAdd %uint (OpIMul %uint (OpLoad %uint %word) %uint:3) %term)
    END
    }}"""
# That of a block, with room to spare for addresses of 32 bits.
_SIZE = "%uint:32"
_NO_EVENTS = "%generic_Event:null"


def _block(term: int) -> str:
    """A block as clang lays one out: its size, its alignment, a function, and what it captures."""
    return f"""%block{term} = OpVariable %private_Block[2] Function
        OpStore {cast("Block", f"%block{term}", "private")} (OpCompositeConstruct %Block \\
            {_SIZE} %uint:8 %generic_uchar:null %out %uint:{term})
        %given{term} = OpPtrCastToGeneric %generic_uchar \\
            {cast("uchar", f"%block{term}", "private")}"""


def _child(term: int) -> str:
    return f"%child %given{term} {_SIZE} %uint:8"


def _event(name: str) -> str:
    return f"""%{name}_home = OpVariable %private_Event Function
        %{name} = OpPtrCastToGeneric %generic_Event %{name}_home"""


def _enqueue(term: int, waits: str = "", event: str = _NO_EVENTS) -> str:
    listed = f"%uint:1 {waits}" if waits else f"%uint:0 {_NO_EVENTS}"
    return f"(OpEnqueueKernel %uint %queue %uint:1 %range {listed} {event} {_child(term)})"


def _any(*statuses: str) -> str:
    first, *rest = statuses
    return f"(OpBitwiseOr %uint {first} {_any(*rest)})" if rest else first


def _unless(truth: str) -> str:
    return f"(OpSelect %uint {truth} %uint:0 %uint:1)"


def _within(query: str, most: str) -> str:
    return f"%status = {_unless(f'(OpULessThan %bool (OpISub %uint ({query}) %uint:1) {most})')}"


@dataclass(frozen=True)
class Row:
    """`text` makes `%status`, which must be 0. Children with these `terms` then run in this order,
    over the `sizes` and from the `offset` on the first axis."""

    text: str
    terms: tuple[int, ...] = ()
    sizes: tuple[int, ...] = (WORDS,)
    offset: int = 0
    needs: tuple[str, ...] = ()

    def range(self) -> str:
        count = len(self.sizes)
        rows = self.sizes, (1,) * count, (self.offset, 0, 0)[:count]
        lists = [" ".join(f"%size_t:{x}" for x in row) for row in rows]
        if count > 1:
            lists = [f"(OpConstantComposite %size_t[{count}] {x})" for x in lists]
        return f"%built = OpBuildNDRange %Range {' '.join(lists)}"


_ONE = f"%status = {_enqueue(5)}"
_OF_1_1 = ("spirv_1_1", "sub_group_queries")
ROWS = {
    "1d": Row(_ONE, (5,), offset=7),
    "2d": Row(_ONE, (5,), (4, 6), 2),
    "3d": Row(_ONE, (5,), (2, 3, 4)),
    "events": Row(
        f"""{_event("first")}
        {_event("marked")}
        %one = {_enqueue(5, event="%first")}
        OpRetainEvent (OpLoad %Event %first)
        OpReleaseEvent (OpLoad %Event %first)
        %two = OpEnqueueMarker %uint %queue %uint:1 %first %marked
        %valid = {_unless("(OpIsValidEvent %bool (OpLoad %Event %marked))")}
        %status = {_any("%one", "%two", "%valid", _enqueue(9, "%marked"))}
        OpReleaseEvent (OpLoad %Event %first)
        OpReleaseEvent (OpLoad %Event %marked)""",
        (5, 9),
    ),
    "user_event": Row(
        f"""{_event("gate")}
        {_event("first")}
        OpStore %gate (OpCreateUserEvent %Event)
        %status = {_any(_enqueue(9, "%gate", "%first"), _enqueue(5, "%first"))}
        OpSetUserEventStatus (OpLoad %Event %gate) %uint:0
        OpReleaseEvent (OpLoad %Event %gate)
        OpReleaseEvent (OpLoad %Event %first)""",
        (9, 5),
    ),
    "profiling": Row(
        f"""{_event("first")}
        %status = {_enqueue(5, event="%first")}
        OpCaptureEventProfilingInfo (OpLoad %Event %first) %uint:1 {cast("uchar", "%times")}
        OpReleaseEvent (OpLoad %Event %first)""",
        (5,),
    ),
    "work_group_size": Row(_within(f"OpGetKernelWorkGroupSize %uint {_child(5)}", "%most")),
    "preferred_multiple": Row(
        _within(f"OpGetKernelPreferredWorkGroupSizeMultiple %uint {_child(5)}", "%most")
    ),
    "sub_group_count": Row(
        _within(f"OpGetKernelNDrangeSubGroupCount %uint %range {_child(5)}", "%uint:1"),
        needs=("subgroups",),
    ),
    "max_sub_group_size": Row(
        _within(f"OpGetKernelNDrangeMaxSubGroupSize %uint %range {_child(5)}", "%most"),
        needs=("subgroups",),
    ),
    "max_sub_groups": Row(
        _within(f"OpGetKernelMaxNumSubgroups %uint {_child(5)}", "%most"), needs=_OF_1_1
    ),
    "size_for_sub_groups": Row(
        _within(f"OpGetKernelLocalSizeForSubgroupCount %uint %uint:1 {_child(5)}", "%most"),
        needs=_OF_1_1,
    ),
}


@dataclass(frozen=True)
class Form:
    child_is_kernel: bool
    range_is_pointer: bool


FORMS = {
    "compiled": Form(True, True),
    "specified": Form(False, False),
}


def _member(row: Row, form: Form) -> Member:
    head, end = (
        ("kernel __${name}_block_invoke_kernel", "")
        if form.child_is_kernel
        else ("function %void", "OpReturn")
    )
    pointer = "%range = OpVariable %private_Range Function\nOpStore %range %built"
    text = f"""{_SHARED.replace("CHILD", head).replace("END", end)}
        kernel $name (%uint %most) (%global_uint %out) (%global_uint %times) \\
            (%global_uint %statuses) {{
        %queue = OpGetDefaultQueue (OpTypeQueue)
        {row.range()}
        {pointer if form.range_is_pointer else "%range = OpCopyObject %Range %built"}
        {_block(5)}
        {_block(9)}
        {row.text}
        OpStore %statuses %status
        }}"""
    return Member(text, needs=["device_queues", "generic"])


PARENTS = Modules(_member, most=1, row=ROWS, form=FORMS)


@suite.test(each=ROWS, needs=["device_queues"], effort=100)
def test_enqueue(t: Fixture, row: Row) -> None:
    """Children run over their range and in the order of their events, and queries are in range."""
    try:
        with t.scope():
            _check(t, row, FORMS["compiled"])
    except Failure:  # a driver need take only the other form
        _check(t, row, FORMS["specified"])


@suite.test(needs=["device_queues"], effort=100)
def test_enqueue_as_specified(t: Fixture) -> None:
    """The child need not be an entry point, and the range is a value."""
    _check(t, ROWS["1d"], FORMS["specified"])


def _check(t: Fixture, row: Row, form: Form) -> None:
    mode = QueueFlags.ON_DEVICE | QueueFlags.ON_DEVICE_DEFAULT | QueueFlags.PROFILING_ENABLE
    listed = Numbers(
        "cl_ulong", Value.QUEUE_PROPERTIES, mode | QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE, 0
    )
    t.call("clCreateCommandQueueWithProperties", t.context, t.device_id, listed)
    expected, unset = t.array(UINT, WORDS), np.full(2, 2**64 - 1, np.uint64)
    out, times = t.buffer(holding=expected), t.buffer(holding=unset)
    for term in row.terms:
        expected = expected * 3 + (term + row.offset + np.arange(WORDS) % row.sizes[0]).astype(
            np.uint32
        )
    with PARENTS.running(t, row, form) as kernel:
        most = t.query(t.device_id, Info.DEVICE_MAX_WORK_GROUP_SIZE)
        t.compute(kernel, [most, out, times], np.zeros(1, np.uint32), 1, "the status")
        t.expect_contents(out, expected)
        if "Profiling" in row.text:
            ran, ended = t.numbers(t.read(times, unset), 8)
            t.expect_in_order(
                "the time to run, that to end, and what was there", ran, ended, 2**64 - 2
            )
