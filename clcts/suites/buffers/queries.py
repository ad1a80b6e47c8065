"""What a buffer says of itself."""

from clcts.harness import (
    HOST_FLAGS,
    TAKES_HOST,
    Fixture,
    Info,
    MapFlags,
    MemFlags,
    MemType,
    Tag,
    axes,
)
from clcts.harness.support import Query, queries_of

from . import suite

KERNEL_ACCESS = {
    "read_write": MemFlags.READ_WRITE,
    "read_only": MemFlags.READ_ONLY,
    "write_only": MemFlags.WRITE_ONLY,
}
HOST_ACCESS = {
    "any": MemFlags.NONE,
    "read_only": MemFlags.HOST_READ_ONLY,
    "write_only": MemFlags.HOST_WRITE_ONLY,
    "no_access": MemFlags.HOST_NO_ACCESS,
}
NAMES = {
    "type": Info.MEM_TYPE,
    "size": Info.MEM_SIZE,
    "context": Info.MEM_CONTEXT,
    "host_ptr": Info.MEM_HOST_PTR,
    "parent": Info.MEM_ASSOCIATED_MEMOBJECT,
    "offset": Info.MEM_OFFSET,
    "properties": Info.MEM_PROPERTIES,
}
OBJECTS = ("buffer", "sub_buffer")


@suite.test(Tag.KHRONOS, cases=axes(size=(131072, 1, 3, 4097, 131071)))
def test_array_info_size(t: Fixture, size: int) -> None:
    """A buffer reports the size that it was made with."""
    t.expect_info(t.buffer(MemFlags.READ_WRITE, size=size), Info.MEM_SIZE, size)


@suite.test(cases=axes(query=NAMES, object=OBJECTS, flags=HOST_FLAGS))
def test_buffer_info(t: Fixture, query: Info, object: str, flags: MemFlags) -> None:
    """Buffers and sub-buffers report their type, size, context, host pointer, parent and offset."""
    origin = 3 * t.device.alignment if object == "sub_buffer" else 0
    whole = t.buffer(flags, holding=t.random(origin + 1001))
    buffer = whole.sub_buffer(slice(origin, origin + 333)) if origin else whole
    if query is Info.MEM_PROPERTIES:
        t.need("opencl_3_0")
        t.expect_info(buffer, query)
        return
    assert whole.host is not None
    answers = {
        Info.MEM_TYPE: MemType.BUFFER,
        Info.MEM_SIZE: buffer.size,
        Info.MEM_CONTEXT: t.context,
        Info.MEM_HOST_PTR: whole.host[origin:] if MemFlags.USE_HOST_PTR in flags else None,
        Info.MEM_ASSOCIATED_MEMOBJECT: whole if origin else None,
        Info.MEM_OFFSET: origin,
    }
    t.expect_info(buffer, query, answers[query])  # type: ignore[arg-type]


@suite.test(
    cases=axes(
        object=("buffer", "inheriting", "narrowing"),
        kernel=KERNEL_ACCESS,
        host=HOST_ACCESS,
        flags=HOST_FLAGS,
    )
)
def test_buffer_info_flags(
    t: Fixture, object: str, kernel: MemFlags, host: MemFlags, flags: MemFlags
) -> None:
    """A buffer reports its flags. A sub-buffer adds the ones that it inherits."""
    access = kernel | host
    narrows = object == "narrowing"
    data = t.host(t.random(256)) if flags & TAKES_HOST else None
    buffer = t.context.buffer(flags | (MemFlags.READ_WRITE if narrows else access), 256, data)
    if object != "buffer":
        buffer = buffer.sub_buffer(slice(0, 100), access if narrows else MemFlags.NONE)
    t.expect_info(buffer, Info.MEM_FLAGS, flags | access)


@suite.test(Tag.VALIDATION, cases=axes(flags=HOST_FLAGS))
def test_buffer_map_count(t: Fixture, flags: MemFlags) -> None:
    """While the queue is idle, the map count is the number of open maps."""
    buffer = t.buffer(flags, holding=t.random(4096))

    def expect_count(count: int) -> None:
        t.queue.finish()
        t.expect_info(buffer, Info.MEM_MAP_COUNT, count)

    expect_count(0)
    maps = []
    for start in (0, 100):
        maps.append(t.queue.map(buffer, MapFlags.READ, slice(start, 2048)))
        expect_count(len(maps))
    while maps:
        maps.pop().unmap()
        expect_count(len(maps))


@suite.test(Tag.VALIDATION)
def test_buffer_reference_count(t: Fixture) -> None:
    """An unused buffer's reference count follows retains and releases."""
    buffer = t.buffer(size=64)
    t.expect_info(buffer, Info.MEM_REFERENCE_COUNT, 1)
    with buffer.retained():
        t.expect_info(buffer, Info.MEM_REFERENCE_COUNT, 2)
    t.expect_info(buffer, Info.MEM_REFERENCE_COUNT, 1)


@suite.test(cases=axes(query=queries_of("clGetMemObjectInfo", core=True), object=OBJECTS))
def test_buffer_info_forms(t: Fixture, query: Query, object: str) -> None:
    """Each query gives its size alone, its value alone, and both."""
    buffer = t.buffer(MemFlags.USE_HOST_PTR, holding=t.random(1001))
    t.expect_any_form(buffer if object == "buffer" else buffer.sub_buffer(slice(0, 9)), query.name)
