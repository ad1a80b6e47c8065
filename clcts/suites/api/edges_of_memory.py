"""What a driver is given lies beside a page that it cannot read, so a look beyond it crashes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from clcts.harness import (
    POINTER_SIZE,
    Array,
    Fixture,
    HostMemory,
    Layout,
    MemFlags,
    MemType,
    Shape,
    Source,
    as_bytes,
    axes,
    repeated,
    uints,
)

from . import suite

Lend = Callable[[Array], HostMemory]

# Some are a little short of what a vector loop would like to read.
SIZES = (1, 3, 13, 61, 255, 4093)
PUT = Source("kernel void put(global uchar *out, uchar x) { out[get_global_id(0)] = x; }")


def _sizes(*numbers: int) -> Array:
    return np.array(numbers, np.uintp)


def _text(text: str) -> Array:
    return np.frombuffer(text.encode(), np.uint8)


def _create(t: Fixture, lend: Lend) -> None:
    for data in map(t.random, SIZES):
        t.expect_contents(t.context.buffer(MemFlags.COPY_HOST_PTR, len(data), lend(data)), data)


def _write(t: Fixture, lend: Lend) -> None:
    for data in map(t.random, SIZES):
        buffer = t.buffer(unlike=data)
        t.queue.write(buffer, lend(data))
        t.expect_contents(buffer, data)


def _read(t: Fixture, lend: Lend) -> None:
    for data in map(t.random, SIZES):
        t.queue.read(t.buffer(holding=data), got := lend(~data))
        t.expect_equal(got, data, "the read")


def _write_rect(t: Fixture, lend: Lend) -> None:
    """The host's array ends with the last row, and not with that row's padding."""
    region, padded = (13, 3, 2), Layout((0, 0, 0), 32, 128)
    data = t.random(padded.end(region))
    expected = padded.view(data, region).ravel()
    buffer = t.buffer(unlike=expected)
    t.queue.write_rect(buffer, Layout(), lend(data), padded, region)
    t.expect_contents(buffer, expected)


def _fill(t: Fixture, lend: Lend) -> None:
    for pattern in map(t.random, (1, 2, 4, 8, 16, 128)):
        buffer = t.buffer(unlike=repeated(pattern, 512))
        t.queue.fill(buffer, lend(pattern))
        t.expect_contents(buffer, repeated(pattern, 512))


def _image(t: Fixture, lend: Lend) -> None:
    t.need("images")
    shape = Shape(MemType.IMAGE2D, 5, 3)
    first, second = t.random(shape.size), t.random(shape.size)
    image = t.context.image(MemFlags.COPY_HOST_PTR, shape, lend(first))
    t.expect_contents(image, first, "the image")
    t.queue.write_image(image, lend(second))
    t.expect_contents(image, second, "the image")


def _argument(t: Fixture, lend: Lend) -> None:
    kernel, value = t.fresh_kernel(PUT, "put"), t.random(1)
    out = t.buffer(unlike=value)
    kernel.set_argument(0, out)
    t.call("clSetKernelArg", kernel, 1, 1, lend(value))
    t.queue.launch(kernel, [], 1)
    t.expect_contents(out, value)


def _range(t: Fixture, lend: Lend) -> None:
    """Each array has a number for each dimension, and not three."""
    kernel, expected = t.fresh_kernel(PUT, "put"), np.array([1, 1, 7, 7, 7], np.uint8)
    for count in 1, 2:
        out = t.buffer(holding=np.ones(5, np.uint8))
        kernel.set_arguments([out, np.array([7], np.uint8)])
        offset, items, local = (lend(_sizes(*x[:count])) for x in ((2, 0), (3, 1), (1, 1)))
        t.call(
            "clEnqueueNDRangeKernel", t.queue, kernel, count, offset, items, local, 0, None, None
        )
        t.expect_contents(out, expected)


def _source(t: Fixture, lend: Lend) -> None:
    """A string that has its length needs no terminator."""
    t.need("compiler")
    text = lend(_text("kernel void put(global uint *out) { *out = 5; }"))
    strings = t.host(_sizes(0))
    strings.add_address(text, POINTER_SIZE)
    program = t.call("clCreateProgramWithSource", t.context, 1, strings, lend(_sizes(len(text))))
    t.call("clBuildProgram", program, 0, None, lend(_text("-w\0")), None, None)
    kernel = t.call("clCreateKernel", program, lend(_text("put\0")))
    t.compute(kernel, [], as_bytes(uints([5])), 1)


INPUTS = {
    "buffer": _create,
    "write": _write,
    "read": _read,
    "write_rect": _write_rect,
    "pattern": _fill,
    "image": _image,
    "argument": _argument,
    "range": _range,
    "source": _source,
}


@suite.test(cases=axes(given=INPUTS, page=("after", "before")), effort=5)
def test_input_beside_a_hole(t: Fixture, given: Callable[[Fixture, Lend], None], page: str) -> None:
    """A driver touches no byte outside an array that it is given."""
    given(t, partial(t.beside_a_hole, before=page == "before"))
