"""What buffers, images and pipes say of themselves."""

import itertools

from clcts.harness import (
    HOST_FLAGS,
    IMAGE_TYPES,
    TAKES_HOST,
    Buffer,
    Fixture,
    Handle,
    HostMemory,
    Image,
    Info,
    MemFlags,
    Memory,
    MemType,
    Numbers,
    Shape,
    Tag,
    axes,
)
from clcts.harness.support import Query, queries_of

from . import suite

ACCESS = (MemFlags.READ_WRITE, MemFlags.READ_ONLY, MemFlags.WRITE_ONLY)
HOST_LIMITS = (MemFlags.HOST_READ_ONLY, MemFlags.HOST_WRITE_ONLY, MemFlags.HOST_NO_ACCESS)
FLAGS = axes(access=ACCESS, storage=HOST_FLAGS, host=(MemFlags.NONE, *HOST_LIMITS))
SHAPES = {
    "1d": Shape(MemType.IMAGE1D, 19),
    "1d_array": Shape(MemType.IMAGE1D_ARRAY, 19, 5),
    "2d": Shape(MemType.IMAGE2D, 19, 7),
    "2d_array": Shape(MemType.IMAGE2D_ARRAY, 19, 7, 3),
    "3d": Shape(MemType.IMAGE3D, 19, 7, 3),
}
PROPERTIES: dict[str, list[int] | None] = {"old_call": None, "null": None, "empty": [0]}


def _host(t: Fixture, flags: MemFlags, size: int) -> HostMemory | None:
    return t.host(t.random(size)) if flags & TAKES_HOST else None


def _expect_memory(
    t: Fixture, memory: Memory, kind: MemType, flags: MemFlags, host: HostMemory | None
) -> None:
    t.expect_info(memory, Info.MEM_TYPE, kind)
    t.expect_info(memory, Info.MEM_FLAGS, flags)
    t.expect_info(memory, Info.MEM_HOST_PTR, host if flags & MemFlags.USE_HOST_PTR else None)
    t.expect_info(memory, Info.MEM_CONTEXT, t.context)
    t.expect_info(memory, Info.MEM_MAP_COUNT, 0)
    t.expect_at_least(memory, Info.MEM_REFERENCE_COUNT, 1)


@suite.test(Tag.KHRONOS, cases=FLAGS)
def test_get_buffer_info(t: Fixture, access: MemFlags, storage: MemFlags, host: MemFlags) -> None:
    """A buffer and its sub-buffers tell how they were made, and what they inherit."""
    flags, start = access | storage | host, t.device.alignment
    memory = _host(t, flags, 4 * start)
    buffer = t.context.buffer(flags, 4 * start, memory)
    part = buffer.sub_buffer(slice(start, 3 * start), access | host)
    for one, parent, offset in (buffer, None, 0), (part, buffer, start):
        _expect_memory(t, one, MemType.BUFFER, flags, memory and memory[offset:])
        t.expect_info(one, Info.MEM_SIZE, one.size)
        t.expect_info(one, Info.MEM_ASSOCIATED_MEMOBJECT, parent)
        t.expect_info(one, Info.MEM_OFFSET, offset)
    for own_access, own_host in itertools.product(
        [MemFlags.NONE, *(ACCESS if access is MemFlags.READ_WRITE else [access])],
        [MemFlags.NONE, *([host, MemFlags.HOST_NO_ACCESS] if host else HOST_LIMITS)],
    ):
        part = buffer.sub_buffer(slice(start, 3 * start), own_access | own_host)
        t.expect_info(part, Info.MEM_FLAGS, (own_access or access) | storage | (own_host or host))


@suite.test(Tag.KHRONOS, each=SHAPES, name="test_get_image{}_info", cases=FLAGS, needs=["images"])
def _image_info(
    t: Fixture, shape: Shape, access: MemFlags, storage: MemFlags, host: MemFlags
) -> None:
    """An image tells how it was made."""
    flags = access | storage | host
    if shape.kind is MemType.IMAGE3D:
        t.need("images_3d")
    if not t.context.has_format(access, shape.kind, shape.pixel):
        t.skip("the device has no such images for this access")
    memory = _host(t, flags, shape.size)
    image = t.context.image(flags, shape, memory)
    _expect_memory(t, image, shape.kind, flags, memory)
    t.expect_info(image, Info.MEM_ASSOCIATED_MEMOBJECT, None)
    t.expect_info(image, Info.MEM_OFFSET, 0)
    t.expect_info(image, Info.MEM_SIZE)


def image_of(t: Fixture, kind: MemType) -> tuple[Image, Buffer | None]:
    t.need("images_3d" if kind is MemType.IMAGE3D else "images")
    shape = next((one for one in SHAPES.values() if one.kind is kind), Shape(kind, 19))
    buffer = t.buffer(size=shape.size) if kind is MemType.IMAGE1D_BUFFER else None
    return t.context.image(MemFlags.READ_ONLY, shape, buffer=buffer), buffer


@suite.test(cases=axes(kind=IMAGE_TYPES, query=queries_of("clGetImageInfo", core=True)))
def test_image_queries(t: Fixture, kind: MemType, query: Query) -> None:
    """An image knows its format and extents, and gives 0 for those that its type lacks."""
    image, buffer = image_of(t, kind)
    shape, name = image.shape, kind.name
    row, is_layered = shape.width * shape.pixel.size, "ARRAY" in name or "3D" in name
    if query.name is Info.IMAGE_ROW_PITCH or (query.name is Info.IMAGE_SLICE_PITCH and is_layered):
        rows = shape.height if query.name is Info.IMAGE_SLICE_PITCH and "1D" not in name else 1
        t.expect_at_least(image, query.name, row * rows)
        return
    answers: dict[Info, int | Handle | list[int] | None] = {
        Info.IMAGE_FORMAT: [shape.pixel.order, shape.pixel.type],
        Info.IMAGE_ELEMENT_SIZE: shape.pixel.size,
        Info.IMAGE_WIDTH: shape.width,
        Info.IMAGE_HEIGHT: 0 if "1D" in name else shape.height,
        Info.IMAGE_DEPTH: shape.depth if "3D" in name else 0,
        Info.IMAGE_ARRAY_SIZE: shape.region[shape.dimensions] if "ARRAY" in name else 0,
        Info.IMAGE_BUFFER: buffer,
    }
    t.expect_info(image, query.name, answers.get(query.name, 0))


def _listed(given: str) -> Numbers | None:
    return None if (listed := PROPERTIES[given]) is None else Numbers("cl_mem_properties", *listed)


@suite.test(Tag.KHRONOS, cases=axes(given=[*PROPERTIES]), needs=["opencl_3_0"])
def test_buffer_properties_queries(t: Fixture, given: str) -> None:
    """A buffer has its data and gives back its list of properties, and a sub-buffer has none."""
    data = t.random(2 * t.device.alignment)
    rest = MemFlags.READ_WRITE | MemFlags.COPY_HOST_PTR, len(data), t.host(data)
    if given == "old_call":
        buffer = t.context.buffer(*rest)
    else:
        buffer = t.call("clCreateBufferWithProperties", t.context, _listed(given), *rest)
    t.expect_info(buffer, Info.MEM_PROPERTIES, PROPERTIES[given] or [])
    t.expect_info(buffer.sub_buffer(slice(0, 64)), Info.MEM_PROPERTIES, [])
    t.expect_any_form(buffer, Info.MEM_PROPERTIES)
    t.expect_contents(buffer, data)


@suite.test(Tag.KHRONOS, cases=axes(given=[*PROPERTIES]), needs=["opencl_3_0", "images"])
def test_image_properties_queries(t: Fixture, given: str) -> None:
    """An image has its data, and gives back its list of properties."""
    shape, flags = SHAPES["2d"], MemFlags.READ_ONLY | MemFlags.COPY_HOST_PTR
    host = t.host(data := t.random(shape.size))
    if given == "old_call":
        extents = shape.width, shape.height, 0
        image = t.context.image_by("clCreateImage2D", shape, flags, shape.format(), *extents, host)
    else:
        rest = flags, shape.format(), shape.descriptor(), host
        image = t.context.image_by("clCreateImageWithProperties", shape, _listed(given), *rest)
    t.expect_info(image, Info.MEM_PROPERTIES, PROPERTIES[given] or [])
    t.expect_any_form(image, Info.MEM_PROPERTIES)
    t.expect_contents(image, data, "the image")


@suite.test(Tag.KHRONOS, needs=["opencl_3_0", "pipes"])
def test_pipe_properties_queries(t: Fixture) -> None:
    """A pipe that was given no properties has none."""
    t.expect_info(pipe := t.pipe(4, 16), Info.PIPE_PROPERTIES, [])
    t.expect_any_form(pipe, Info.PIPE_PROPERTIES)
