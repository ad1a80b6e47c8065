"""The device's three pipe limits are high enough, and can be reached."""

from functools import cache

from clcts.harness import UINT, Fixture, Info, MemFlags, Source, Tag, axes, packed_bytes, uints

from . import PIPES, suite
from .ends import DONE, PENDING, PRELUDE, End
from .forms import ENDS, RESERVED, Kernels

BLOCK = 1024
# Some drivers report the largest number that there is.
MOST_RESERVATIONS = 2**20


@cache
def _many_pipes(count: int) -> Source:
    kernels = []
    for end in ENDS:
        parameters = "".join(f"    {end}_only pipe uint p{n},\n" for n in range(count))
        choices = "".join(f"    case {n}: MOVE({end}, p{n}); break;\n" for n in range(count))
        kernels.append(f"""
kernel void {end}_many(
{parameters}    global uint *data, global uint *status)
{{
    size_t i = get_global_id(0);
    if (!WAITING(status[i]))
        return;
    status[i] = REFUSED;
    reserve_id_t id;
    switch (i / {BLOCK}) {{
{choices}    }}
}}
""")
    move = """
#define MOVE(end, p) \\
    id = reserve_##end##_pipe(p, 1); \\
    if (is_valid_reserve_id(id)) { \\
        status[i] = INDEXED_STATUS(end##_pipe(p, id, 0, &data[i])); \\
        commit_##end##_pipe(p, id); \\
    }
"""
    return Source(PRELUDE + move + "".join(kernels))


@suite.test(Tag.KHRONOS, needs=PIPES)
def test_pipe_max_args(t: Fixture) -> None:
    """A kernel takes as many pipes as the device says, at least 16, each with its own packets."""
    t.expect_at_least(t.context.devices[0], Info.DEVICE_MAX_PIPE_ARGS, 16)
    room = t.query(t.queue.device, Info.DEVICE_MAX_PARAMETER_SIZE) // (t.device.address_bits // 8)
    count = min(t.device.max_pipe_args, room - 2)  # two buffers take their share
    items, data = count * BLOCK, t.random(count * BLOCK, UINT)
    pipes = [t.pipe(UINT.size, BLOCK) for _ in range(count)]
    output = t.buffer(unlike=data)

    for end, packets in zip(ENDS, (t.buffer(holding=data), output), strict=True):
        kernel = t.kernel(_many_pipes(count), f"{end}_many")
        side = End(t, kernel, pipes, packets, items, together=1)
        side.start()
        side.expect(items, end)

    got = t.read(output, data)
    for number in range(count):
        block = slice(4 * BLOCK * number, 4 * BLOCK * (number + 1))
        t.expect_packets(got[block], data[block], UINT, f"the packets of pipe {number}")


@suite.test(Tag.KHRONOS, cases=axes(size=("up_to_32768", "limit")), needs=PIPES)
def test_pipe_max_packet_size(t: Fixture, size: str) -> None:
    """Packets as large as the device says, at least 1024 bytes, arrive whole."""
    t.expect_at_least(t.context.devices[0], Info.DEVICE_PIPE_MAX_PACKET_SIZE, 1024)
    limit = t.device.max_packet_size
    packet, count = packed_bytes(min(limit, 32768)), 1024
    if size == "limit":
        packet, count = packed_bytes(limit), 3
    pipe = t.pipe(packet.size, count)
    Kernels(t, RESERVED, packet, forms=(RESERVED,)).round_trip(pipe, count)


# The ids are too many for private memory, so they wait in a buffer.
_OPEN_ALL = """
kernel void {end}_all({end}_only pipe uint p, global uint *data, global uint *status,
                      global uchar *ids, uint count)
{{
    reserve_id_t id;
    for (uint i = 0; i < count; i++) {{
        id = reserve_{end}_pipe(p, 1);
        bool valid = is_valid_reserve_id(id);
        status[i] = valid ? INDEXED_STATUS({end}_pipe(p, id, 0, &data[i])) : REFUSED;
        ((global reserve_id_t *)ids)[i] = id;
    }}
    for (uint i = 0; i < count; i++) {{
        id = ((global reserve_id_t *)ids)[i];
        if (status[i] != REFUSED)
            commit_{end}_pipe(p, id);
    }}
}}
"""
OPEN_ALL = Source(
    PRELUDE
    + "kernel void id_size(global uint *size) { *size = sizeof(reserve_id_t); }\n"
    + "".join(_OPEN_ALL.format(end=end) for end in ENDS)
)


@suite.test(Tag.KHRONOS, needs=PIPES)
def test_pipe_max_active_reservations(t: Fixture) -> None:
    """One work-item holds as many reservations as the device says, and they keep their order."""
    t.expect_at_least(t.context.devices[0], Info.DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 1)
    count, size = min(t.device.max_pipe_reservations, MOST_RESERVATIONS), t.buffer(holding=uints(0))
    t.queue.launch(t.kernel(OPEN_ALL, "id_size"), [size], 1)
    ids = t.buffer(size=count * int(t.read(size, uints(0)).data.view("u4")[0]))
    pipe, data, pending = t.pipe(UINT.size, count), t.random(count, UINT), uints([PENDING] * count)
    output = t.buffer(unlike=data)

    for end, packets in zip(ENDS, (t.buffer(holding=data), output), strict=True):
        statuses = t.buffer(MemFlags.COPY_HOST_PTR, holding=pending)
        t.queue.launch(t.kernel(OPEN_ALL, f"{end}_all"), [pipe, packets, statuses, ids, count], 1)
        t.expect_count(t.read(statuses, ~pending), DONE, count, f"{end}s that succeeded")

    t.expect_contents(output, data, "the packets, in order")
