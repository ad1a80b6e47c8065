"""The kernels and types that several families share."""

from dataclasses import replace

from clcts.harness import (
    FLOAT,
    HALF,
    SCALARS,
    WIDTHS,
    Buffer,
    Bytes,
    Element,
    Event,
    Fixture,
    MemFlags,
    Queue,
    Source,
    Waits,
)

# An int and a float. Only the upper half of each word is kept normal.
_LOW_HALF = (1 << 32) - 1
STRUCT = replace(
    FLOAT,
    label="struct",
    c_name="pair",
    size=8,
    keep=FLOAT.keep | _LOW_HALF,
    force=FLOAT.force & ~_LOW_HALF,
)

# Tests of one type share a program, and so had best share a worker.
BY_TYPE = "buffers of {}"


_MOVE = """\
#define MOVE(T) kernel void move_##T(global const T *from, global T *to) \\
    { size_t i = get_global_id(0); to[i] = from[i]; }
"""


def _sources() -> dict[str, Source]:
    """By type name. The widths of one scalar are one program."""
    pair = Source(f"typedef struct {{ int whole; float real; }} pair;\n{_MOVE}MOVE(pair)\n")
    sources = {STRUCT.c_name: pair}
    for scalar in (*SCALARS, HALF):
        names = [scalar.vector(width).c_name for width in WIDTHS]
        source = Source(_MOVE + "".join(f"MOVE({name})\n" for name in names), needs=scalar.needs)
        sources |= dict.fromkeys(names, source)
    return sources


TYPED = _sources()

BYTES = Source("""
kernel void xor_bytes(global uchar *data, uint start, uint size, uint salt)
{
    size_t i = get_global_id(0);
    if (i < size)
        data[start + i] ^= salt;
}

kernel void move_bytes(global const uchar *from, uint start, global uchar *to, uint at, uint size)
{
    size_t i = get_global_id(0);
    if (i < size)
        to[at + i] = from[start + i];
}
""")


def move(
    t: Fixture,
    element: Element,
    source: Buffer,
    target: Buffer,
    *,
    queue: Queue | None = None,
    after: Waits = (),
) -> Event:
    """A kernel copies every element, with the local size left to the driver."""
    kernel = t.kernel(TYPED[element.c_name], f"move_{element.c_name}")
    items = source.size // element.size
    return (queue or t.queue).launch(kernel, [source, target], items, after=after)


def stored_by_kernel(
    t: Fixture, element: Element, flags: MemFlags, count: int | None = None
) -> tuple[Buffer, Bytes]:
    """A buffer that a kernel is filling with fresh data, and that data."""
    data = t.random(count or t.elements, element)
    buffer = t.buffer(flags, unlike=data)
    move(t, element, t.buffer(MemFlags.COPY_HOST_PTR, holding=data), buffer)
    return buffer, data


def _launch_bytes(
    t: Fixture, queue: Queue, name: str, arguments: list[Buffer | int], size: int
) -> None:
    """Always the same local size, since some drivers compile again for each."""
    kernel = t.kernel(BYTES, name)
    local = t.group_size(kernel, dividing=64)
    queue.launch(kernel, arguments, -(-size // local) * local, local=local)


def xor_bytes(t: Fixture, queue: Queue, buffer: Buffer, span: slice, salt: int) -> None:
    size = span.stop - span.start
    _launch_bytes(t, queue, "xor_bytes", [buffer, span.start, size, salt], size)


def move_bytes(
    t: Fixture, queue: Queue, source: Buffer, target: Buffer, span: slice, to: int
) -> None:
    size = span.stop - span.start
    _launch_bytes(t, queue, "move_bytes", [source, span.start, target, to, size], size)
