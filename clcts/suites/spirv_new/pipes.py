"""The instructions that write and read pipes."""

import numpy as np

from clcts.harness import UINT, Buffer, Fixture, axes
from clcts.harness.support import Member

from . import suite
from .building import ITEM, Modules, at, built_in

SIZE, GROUPS = 8, 5
_PACKET = "%uint:4 %uint:4"
_SCOPES = {"work_group": "Workgroup", "sub_group": "Subgroup"}
_TEAMS = {
    "reserved": ("%uint:1", "%uint:0"),
    "work_group": (built_in("WorkgroupSize"), built_in("LocalInvocationId")),
    "sub_group": ("(OpLoad %uint %SubgroupSize)", "(OpLoad %uint %SubgroupLocalInvocationId)"),
}


def _moving(way: str, end: str) -> str:
    """Makes `%status`, which is 0 if the packet has moved."""
    packet = f"(OpPtrCastToGeneric %generic_uint {at('uint', '%data')})"
    if way == "plain":
        return f"%status = Op{end}Pipe %uint %pipe {packet} {_PACKET}"
    (count, lane), group = _TEAMS[way], "Group" if way in _SCOPES else ""
    scope = _SCOPES.get(way, "")
    return f"""
        %held = Op{group}Reserve{end}PipePackets (OpTypeReserveId) {scope} %pipe {count} {_PACKET}
        OpBranchConditional (OpIsValidReserveId %bool %held) %valid %end
        %valid:
        %moved = OpReserved{end}Pipe %uint %pipe %held {lane} {packet} {_PACKET}
        Op{group}Commit{end}Pipe {scope} %pipe %held {_PACKET}
        OpBranch %end
        %end:
        %status = OpPhi %uint %moved %valid %uint:1 %entry"""


def _member(way: str, end: str) -> Member:
    if way == "count":
        counts = (f"(OpGet{name}PipePackets %uint %pipe {_PACKET})" for name in ("Num", "Max"))
        body = "%status = OpIAdd %uint (OpIMul %uint {} %uint:1000) {}".format(*counts)
    else:
        body = _moving(way, end)
    text = f"""
        kernel $name ((OpTypePipe {end}Only) %pipe) (%global_uint %data) (%global_uint %out) {{
        {ITEM}
        {body}
        OpStore {at("uint", "%out")} %status
        }}"""
    return Member(text, needs=["pipes", "generic", *(["subgroups"] if way == "sub_group" else [])])


WAYS = ("plain", *_TEAMS)
ENDS = Modules(_member, most=1, way=(*WAYS, "count"), end=("Write", "Read"))


@suite.test(cases=axes(writer=WAYS, reader=WAYS), needs=["pipes"], effort=20)
def test_pipe(t: Fixture, writer: str, reader: str) -> None:
    """Each packet that is written is counted, and is read once."""
    # One item at a time, or one group, since a pipe need have only one reservation open.
    count = SIZE * GROUPS
    packets, pipe = t.array(UINT, count), t.pipe(UINT.size, count + 3)
    source, target = t.buffer(holding=packets), t.buffer(unlike=packets)

    def move(way: str, end: str, data: Buffer) -> None:
        with ENDS.running(t, way, end) as kernel:
            size = 1 if way == "reserved" else t.group_size(kernel, dividing=SIZE)
            size = 1 if way == "sub_group" and t.device.max_pipe_reservations < size else size
            statuses = t.buffer(unlike=(zeros := np.zeros(count, np.uint32)))
            for first in range(0, count, size):
                t.queue.launch(kernel, [pipe, data, statuses], size, local=size, offset=first)
            t.expect_contents(statuses, zeros, f"the statuses of the {end.lower()}s")

    move(writer, "Write", source)
    for end in ("Write", "Read") if writer == reader else ():
        with ENDS.running(t, "count", end) as kernel:
            counts = np.array([1000 * count + count + 3], np.uint32)
            t.compute(kernel, [pipe, None], counts, 1, "1000 times the packets, plus the most")
    move(reader, "Read", target)
    t.expect_packets(t.read(target, packets), packets, UINT)
