"""The four forms in which a work-item can move one packet, as kernels for any packet type."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from clcts.harness import (
    Buffer,
    Bytes,
    DeviceInfo,
    DriverError,
    Element,
    Error,
    Fixture,
    MemFlags,
    Pipe,
    Source,
)

from .ends import PRELUDE, End

ENDS = ("write", "read")

STRUCT = Element("struct", "padded", 8, padding=(1, 2, 3))
TWO_UINTS = Element("mystruct", "two_uints", 8)
_DEFINITIONS = {
    "padded": "typedef struct { char small; int large; } padded;",
    "two_uints": "typedef struct { uint first, second; } two_uints;",
}

_PLAIN = """
kernel void {end}_plain_{type}({end}_only pipe {type} p, global {type} *data, global uint *status)
{{
    size_t i = get_global_id(0);
    if (!WAITING(status[i]))
        return;
    int result = {end}_pipe(p, &data[i]);
    status[i] = PLAIN_STATUS(result);
}}
"""
_RESERVING = """
kernel void {end}_{form}_{type}({end}_only pipe {type} p, global {type} *data, global uint *status)
{{
    size_t i = get_global_id(0);
    if (!WAITING(status[i]))
        return;
    uint outcome = REFUSED;
    reserve_id_t id = {prefix}reserve_{end}_pipe(p, {count});
    if (is_valid_reserve_id(id)) {{
        outcome = INDEXED_STATUS({end}_pipe(p, id, {index}, &data[i]));
        {prefix}commit_{end}_pipe(p, id);
    }}
    status[i] = outcome;
}}
"""

SUB_GROUP_PRAGMA = """\
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
"""


@dataclass(frozen=True)
class Form:
    label: str
    prefix: str = ""
    count: str = "1"
    index: str = "0"
    needs: tuple[str, ...] = ()

    def text(self, packet: Element) -> str:
        template = _PLAIN if self.label == "plain" else _RESERVING
        fields = {"prefix": self.prefix, "count": self.count, "index": self.index}
        return "".join(
            template.format(end=end, form=self.label, type=packet.c_name, **fields) for end in ENDS
        )


PLAIN = Form("plain")
RESERVED = Form("reserved")
WORK_GROUP = Form("work_group", "work_group_", "get_local_size(0)", "get_local_id(0)")
SUB_GROUP = Form(
    "sub_group", "sub_group_", "get_sub_group_size()", "get_sub_group_local_id()", ("subgroups",)
)
FORMS = (PLAIN, RESERVED, WORK_GROUP, SUB_GROUP)


def preamble(packets: Iterable[Element]) -> str:
    """The statuses, and whatever these packet types need."""
    lines = [PRELUDE]
    for packet in packets:
        lines += [
            f"#pragma OPENCL EXTENSION cl_khr_{need} : enable"
            for need in packet.needs
            if need.startswith("fp")
        ]
        if packet.c_name.startswith("bytes"):
            lines.append(f"typedef struct {{ uchar at[{packet.size}]; }} {packet.c_name};")
        lines.append(_DEFINITIONS.get(packet.c_name, ""))
    return "\n".join(filter(None, dict.fromkeys(lines))) + "\n"


@cache
def _source(packets: tuple[Element, ...], forms: tuple[Form, ...]) -> Source:
    def text(device: DeviceInfo) -> str:
        offered = [packet for packet in packets if not device.lacks(packet.needs)]
        kernels = [form.text(packet) for packet in offered for form in forms]
        pragma = SUB_GROUP_PRAGMA if SUB_GROUP in forms else ""
        return pragma + preamble(offered) + "".join(kernels)

    return Source(text)


SUB_GROUP_PROBE = Source(SUB_GROUP_PRAGMA + PRELUDE + SUB_GROUP.text(Element("int", "int", 4)))


def need_sub_groups(t: Fixture) -> None:
    """With cl_khr_subgroups, a failed build fails the case. With only the OpenCL C feature, as on
    devices where upstream runs nothing, one validation test fails for it and the rest skip."""
    t.need("subgroups")
    if t.device.has("cl_khr_subgroups"):
        return
    try:
        t.kernel(SUB_GROUP_PROBE, "write_sub_group_int")
    except DriverError as error:
        if error.code != Error.BUILD_PROGRAM_FAILURE:
            raise
        t.skip("the sub-group pipe built-ins do not build: see test_pipe_subgroup_builtins")


@dataclass(frozen=True)
class Kernels:
    """One form's kernels for one packet type. Those of its `family` are built with them."""

    t: Fixture
    form: Form
    packet: Element
    family: tuple[Element, ...] = ()
    forms: tuple[Form, ...] = (PLAIN, RESERVED, WORK_GROUP)
    most_local: int | None = None

    def __post_init__(self) -> None:
        if self.form is SUB_GROUP:
            need_sub_groups(self.t)

    def by(self, form: Form) -> "Kernels":
        return replace(self, form=form)

    def end(self, end: str, pipe: Pipe, packets: Buffer) -> End:
        # The sub-group kernels are apart, so that a failure to build them costs nothing else.
        forms = (SUB_GROUP,) if self.form is SUB_GROUP else self.forms
        source = _source(self.family or (self.packet,), forms)
        names = [f"{side}_{self.form.label}_{self.packet.c_name}" for side in ENDS]
        kernels = [self.t.kernel(source, name) for name in names]
        items = packets.size // self.packet.size
        local = None
        if self.form.prefix or self.most_local:
            local = self.t.group_size(*kernels, dividing=items, most=self.most_local)
        together = 0 if self.form is PLAIN else local or 1
        kernel = kernels[ENDS.index(end)]
        return End(self.t, kernel, [pipe], packets, items, local=local, together=together)

    def writer(self, pipe: Pipe, data: Bytes) -> End:
        return self.end("write", pipe, self.t.buffer(MemFlags.COPY_HOST_PTR, holding=data))

    def reader(self, pipe: Pipe, expected: Bytes) -> End:
        return self.end("read", pipe, self.t.buffer(MemFlags.USE_HOST_PTR, unlike=expected))

    def write(self, pipe: Pipe, data: Bytes) -> None:
        """Every packet goes in."""
        writer = self.writer(pipe, data)
        writer.start()
        writer.expect(writer.items, "write")

    def read(self, pipe: Pipe, expected: Bytes) -> None:
        """These packets come out, in any order."""
        reader = self.reader(pipe, expected)
        reader.start()
        reader.expect_received(expected, self.packet)

    def expect_refused(self, end: str, pipe: Pipe) -> None:
        """One more packet cannot be written, or read."""
        one = self.t.buffer(MemFlags.COPY_HOST_PTR, holding=self.t.random(1, self.packet))
        extra = self.end(end, pipe, one)
        extra.start()
        extra.expect(0, f"extra {end}")

    def round_trip(self, pipe: Pipe, count: int) -> None:
        """Readers follow writers with no call of the host between, and leave the pipe empty."""
        data = self.t.random(count, self.packet)
        writer, reader = self.writer(pipe, data), self.reader(pipe, data)
        reader.start(after=[writer.start()])
        writer.expect(count, "write")
        reader.expect_received(data, self.packet)
        self.expect_refused("read", pipe)
