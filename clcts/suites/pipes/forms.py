"""The four forms in which a work-item can move one packet, as kernels for any packet type."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from clcts.harness import (
    Buffer,
    Bytes,
    DriverError,
    Element,
    Error,
    Fixture,
    MemFlags,
    Pipe,
    Source,
)
from clcts.harness.support import needs_of

from .ends import PRELUDE, End

ENDS = ("write", "read")

STRUCT = Element("struct", "padded", 8, padding=(1, 2, 3))
TWO_UINTS = Element("mystruct", "two_uints", 8)
_DEFINITIONS = {
    "padded": "typedef struct { char small; int large; } padded;",
    "two_uints": "typedef struct { uint first, second; } two_uints;",
}

# One kernel serves a family of packet types, with a pipe for each: that halves the time to build.
_KERNEL = """
kernel void {end}_{form}(
{pipes}    global void *packets, global uint *status, uint which)
{{
{declarations}    size_t i = get_global_id(0);
    if (!WAITING(status[i]))
        return;
    uint outcome = REFUSED;
{moves}    status[i] = outcome;
}}
"""
_PLAIN = """\
    if (which == {n}) {{
        int result = {end}_pipe(p{n}, (global {type} *)packets + i);
        outcome = PLAIN_STATUS(result);
    }}
"""
_RESERVING = """\
    if (which == {n}) {{
        reserve_id_t id = {prefix}reserve_{end}_pipe(p{n}, {count});{share}
        if (is_valid_reserve_id(id)) {{
            outcome = INDEXED_STATUS({end}_pipe(p{n}, id, {index}, (global {type} *)packets + i));
            {prefix}commit_{end}_pipe(p{n}, id);
        }}
    }}
"""
# A work-group's id goes by way of local memory.
_SHARE = """
        if (get_local_id(0) == 0)
            shared = id;
        barrier(CLK_LOCAL_MEM_FENCE);
        id = shared;"""


@dataclass(frozen=True)
class Form:
    label: str
    prefix: str = ""
    count: str = "1"
    index: str = "0"
    needs: tuple[str, ...] = ()

    def text(self, *packets: Element) -> str:
        """Kernels for both ends. Their last argument says which of `packets` to move."""
        return "".join(self._kernel(end, packets) for end in ENDS)

    def _kernel(self, end: str, packets: Sequence[Element]) -> str:
        move = _PLAIN if self.label == "plain" else _RESERVING
        fields = {"end": end, "prefix": self.prefix, "count": self.count, "index": self.index}
        is_shared = self.label == "work_group"
        fields["share"] = _SHARE if is_shared else ""
        types = list(enumerate(packet.c_name for packet in packets))
        return _KERNEL.format(
            end=end,
            form=self.label,
            declarations="    local reserve_id_t shared;\n" if is_shared else "",
            pipes="".join(f"    {end}_only pipe {name} p{n},\n" for n, name in types),
            moves="".join(move.format(n=n, type=name, **fields) for n, name in types),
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
        if packet.c_name.startswith("bytes"):
            lines.append(f"typedef struct {{ uchar at[{packet.size}]; }} {packet.c_name};")
        lines.append(_DEFINITIONS.get(packet.c_name, ""))
    return "\n".join(filter(None, dict.fromkeys(lines))) + "\n"


@cache
def _source(packets: tuple[Element, ...], forms: tuple[Form, ...]) -> Source:
    text = preamble(packets) + "".join(form.text(*packets) for form in forms)
    return Source(text, needs=needs_of([*packets, *forms]))


SUB_GROUP_PROBE = Source(PRELUDE + SUB_GROUP.text(Element("int", "int", 4)), needs=SUB_GROUP.needs)


def need_sub_groups(t: Fixture) -> None:
    """With cl_khr_subgroups, a failed build fails the case. With only the OpenCL C feature, as on
    devices where upstream runs nothing, one validation test fails for it and the rest skip."""
    t.need("subgroups")
    if t.device.has("cl_khr_subgroups"):
        return
    try:
        t.kernel(SUB_GROUP_PROBE, "write_sub_group")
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

    @cached_property
    def _pipes(self) -> dict[Element, Pipe | None]:
        """The family's types that the device has, each but ours with a pipe that stays unused."""
        return {
            packet: None if packet == self.packet else self.t.pipe(packet.size, 2)
            for packet in self.family or (self.packet,)
            if not self.t.device.lacks(packet.needs)
        }

    def end(self, end: str, pipe: Pipe, packets: Buffer) -> End:
        # The sub-group kernels are apart, so that a failure to build them costs nothing else.
        forms = (SUB_GROUP,) if self.form is SUB_GROUP else self.forms
        source = _source(tuple(self._pipes), forms)
        kernels = [self.t.kernel(source, f"{side}_{self.form.label}") for side in ENDS]
        items = packets.size // self.packet.size
        local = None
        if self.form.prefix or self.most_local:
            local = self.t.group_size(*kernels, dividing=items, most=self.most_local)
        together = 0 if self.form is PLAIN else local or 1
        kernel = kernels[ENDS.index(end)]
        pipes = [unused or pipe for unused in self._pipes.values()]
        which = [pipes.index(pipe)]
        return End(
            self.t, kernel, pipes, packets, items, local=local, together=together, extra=which
        )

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
