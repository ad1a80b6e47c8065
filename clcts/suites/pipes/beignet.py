"""The seven pipe tests of Beignet, Intel's earlier GPU driver: one work-group, and maps."""

from clcts.harness import INT, Buffer, Bytes, Element, Fixture, MapFlags, MemFlags

from . import PIPES, suite
from .forms import PLAIN, RESERVED, TWO_UINTS, WORK_GROUP, Form, Kernels
from .serial import Serial

ITEMS = 16
PACKETS = (INT, TWO_UINTS)
VARIANTS = {
    f"{name}_{packet.label}": (form, packet)
    for name, form in {"convenience": PLAIN, "reserve": RESERVED, "workgroup": WORK_GROUP}.items()
    for packet in PACKETS
}


def _loaded_by_map(t: Fixture, data: Bytes) -> Buffer:
    buffer = t.buffer(size=len(data))
    with t.queue.map(buffer, MapFlags.WRITE) as mapped:
        mapped.memory.store(data)
    return buffer


@suite.test(each=VARIANTS, needs=PIPES)
def test_compiler_pipe(t: Fixture, variant: tuple[Form, Element]) -> None:
    """One work-group of 16 fills a pipe of 16, and another empties it."""
    form, packet = variant
    kernels = Kernels(t, form, packet, PACKETS, most_local=ITEMS)
    pipe, data = t.pipe(packet.size, ITEMS, MemFlags.NONE), t.random(ITEMS, packet)
    output = _loaded_by_map(t, ~data)

    for end, packets in ("write", _loaded_by_map(t, data)), ("read", output):
        side = kernels.end(end, pipe, packets)
        side.start()
        side.expect(ITEMS, end)

    with t.queue.map(output, MapFlags.READ) as mapped:
        t.expect_packets(mapped.memory, data, packet)


@suite.test(needs=PIPES)
def test_compiler_pipe_query(t: Fixture) -> None:
    """After 16 work-items each write to a pipe of 32, a later kernel sees both numbers."""
    pipe = t.pipe(INT.size, 2 * ITEMS, MemFlags.NONE)
    Kernels(t, PLAIN, INT, PACKETS, most_local=ITEMS).write(pipe, t.random(ITEMS, INT))
    Serial(t, pipe).expect_counts(ITEMS, 2 * ITEMS)
