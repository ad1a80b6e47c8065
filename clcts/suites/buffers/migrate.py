"""Migration between the parts of a device, and to the host."""

from clcts.harness import (
    AFFINITY_DOMAINS,
    HOST_FLAGS,
    Buffer,
    Bytes,
    Event,
    Fixture,
    Image,
    MemFlags,
    MemType,
    MigrationFlags,
    Queue,
    Shape,
    Source,
    Tag,
    axes,
)

from . import suite
from .kernels import xor_bytes
from .placement import SUB_BUFFER_PLACES

FLAGS = {
    "none": MigrationFlags.NONE,
    "host": MigrationFlags.HOST,
    "undefined": MigrationFlags.CONTENT_UNDEFINED,
    "host_undefined": MigrationFlags.HOST | MigrationFlags.CONTENT_UNDEFINED,
}
# An object goes to the queue that will use it, to another, or to any with the case's flags.
WAYS = ("own", "other", "flagged")
CASES = axes(devices=("whole", *AFFINITY_DOMAINS), flags=FLAGS)

SHAPE = Shape(MemType.IMAGE2D, 16, 16)
INPUT = MemFlags.READ_ONLY | MemFlags.ALLOC_HOST_PTR
OUTPUT = MemFlags.WRITE_ONLY | MemFlags.ALLOC_HOST_PTR

BUFFERS = Source("""
kernel void mix_up(global const uint4 *a, global const uint4 *b, global uint4 *out, uint salt)
{
    size_t i = get_global_id(0);
    out[i] = a[i] ^ b[i] ^ salt;
}
""")
IMAGES = Source("""
constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void mix_up(read_only image2d_t a, read_only image2d_t b, write_only image2d_t out,
                   uint salt)
{
    int2 at = (int2)(get_global_id(0) % 16, get_global_id(0) / 16);
    write_imageui(out, at, read_imageui(a, exact, at) ^ read_imageui(b, exact, at) ^ salt);
}
""")

SOURCES = {"buffer": BUFFERS, "image": IMAGES}


@suite.test(Tag.KHRONOS, each=list(SOURCES), name="test_{}_migrate", cases=CASES)
def _between_parts(t: Fixture, kind: str, devices: str, flags: MigrationFlags) -> None:
    """Objects keep their contents through all 27 combinations of three ways to migrate."""
    if devices != "whole":
        t.context = t.partitioned(devices)
    _migrate(t, kind, flags)


@suite.test(each=list(SOURCES), name="test_{}_migrate_two_devices", cases=axes(flags=FLAGS))
def _between_two(t: Fixture, kind: str, flags: MigrationFlags) -> None:
    """The same between two devices, or two equal halves of one."""
    t.context = t.two_devices()
    _migrate(t, kind, flags)


@suite.test(
    cases=axes(
        object=("sub_buffer", "parent"),
        to={"device": MigrationFlags.NONE, "host": MigrationFlags.HOST},
    )
)
def test_sub_buffer_migrate(t: Fixture, object: str, to: MigrationFlags) -> None:
    """What a kernel stored in a sub-buffer outlasts a migration of it, or of its parent."""
    placed = SUB_BUFFER_PLACES[0].make(t, 4099)
    xor_bytes(t, t.queue, placed.buffer, slice(0, 4099), 0x5A)
    placed.model ^= 0x5A

    t.queue.migrate([placed.buffer if object == "sub_buffer" else placed.whole], to)

    t.expect_contents(placed.buffer, placed.model, "the sub-buffer")
    t.queue.write(placed.buffer, t.poisoned(placed.model[:100]))
    placed.expect_changed(slice(0, 100), ~placed.model[:100])


@suite.test(cases=axes(count=(1, 2, 40), flags={name: FLAGS[name] for name in ("none", "host")}))
def test_buffer_migrate_list(t: Fixture, count: int, flags: MigrationFlags) -> None:
    """Every buffer of a list keeps what a kernel stored, whatever its storage, and twice over."""
    models = [t.random(1001 + number) for number in range(count)]
    buffers = [t.buffer(t.rng.choice([*HOST_FLAGS.values()]), unlike=model) for model in models]
    for buffer in buffers:
        xor_bytes(t, t.queue, buffer, slice(0, buffer.size), 0xFF)

    t.queue.migrate(buffers, flags)
    t.queue.migrate(buffers[::-1], flags, event=True).wait()

    for number, buffer in enumerate(buffers):
        t.expect_contents(buffer, models[number], f"buffer {number}")


def _migrate(t: Fixture, kind: str, flags: MigrationFlags) -> None:
    def make(access: MemFlags, data: Bytes) -> Buffer | Image:
        return t.image(SHAPE, data, access) if kind == "image" else t.buffer(access, holding=data)

    queues = t.context.queues
    for part, own in enumerate(queues):
        inputs = [t.random(SHAPE.size), t.random(SHAPE.size)]
        objects = [make(INPUT, data) for data in inputs]
        # A migration is the output's first use.
        objects.append(
            t.context.image(OUTPUT, SHAPE) if kind == "image" else t.buffer(OUTPUT, size=SHAPE.size)
        )
        t.queue.finish()
        for salt in range(1, 28):
            ways = [WAYS[salt // 3**index % 3] for index in range(3)]
            routes = {
                "own": (own, MigrationFlags.NONE),
                "other": (queues[(part + 1) % len(queues)], MigrationFlags.NONE),
                "flagged": (t.rng.choice(queues), flags),
            }
            with t.scope():
                waits = [
                    _move(*routes[way], [o for o, w in zip(objects, ways, strict=True) if w == way])
                    for way in dict.fromkeys(ways)
                ]
                if MigrationFlags.CONTENT_UNDEFINED in flags:
                    for memory, data, way in zip(objects, inputs, ways, strict=False):
                        if way == "flagged":
                            waits = [_reload(t, own, memory, data, waits)]
                kernel = t.kernel(SOURCES[kind], "mix_up")
                own.launch(kernel, [*objects, salt * 0x01010101], 256, after=waits)
                what = f"device {part}'s output after migrating {', '.join(ways)}"
                expected = inputs[0] ^ inputs[1]
                expected ^= salt
                t.expect_contents(objects[2], expected, what, queue=own)


def _move(queue: Queue, flags: MigrationFlags, objects: list[Buffer | Image]) -> Event:
    event = queue.migrate(objects, flags, event=True)
    queue.flush()
    return event


def _reload(
    t: Fixture, queue: Queue, memory: Buffer | Image, data: Bytes, after: list[Event]
) -> Event:
    if isinstance(memory, Image):
        return queue.write_image(memory, t.host(data), after=after, event=True)
    return queue.write(memory, t.host(data), after=after, event=True)
