"""Arguments that clSetKernelArg refuses."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from clcts.harness import (
    DOUBLE,
    HALF,
    HOST_FLAGS,
    IMAGE_TYPES,
    POINTER_SIZE,
    SCALARS,
    Addressing,
    Arguments,
    Control,
    DriverError,
    Element,
    Error,
    Filter,
    Fixture,
    Handle,
    Handles,
    Image,
    Kernel,
    KernelSet,
    MapFlags,
    MemFlags,
    MemType,
    Rule,
    Shape,
    Source,
    Tag,
    axes,
    uints,
)
from clcts.harness.support import sections

from . import suite
from .arguments import KERNELS, TYPED
from .memory import SHAPES, image_of
from .queues import MODES, with_mode
from .samplers import SAMPLE

CALL = "clSetKernelArg"
IMMUTABLE = "cl_ext_immutable_memory_objects"
MSAA = "cl_khr_gl_msaa_sharing"
FLAT = SHAPES["2d"]


@dataclass(frozen=True)
class Declared:
    label: str
    needs: tuple[str, ...] = ("images",)

    @property
    def c_name(self) -> str:
        return (
            f"write_only {self.label[3:]}_t" if self.label.startswith("to_") else f"{self.label}_t"
        )


IMAGES = [
    Declared(kind.label, ("images_3d",) if kind is MemType.IMAGE3D else ("images",))
    for kind in IMAGE_TYPES
]
DEPTHS = [Declared(f"image2d{x}_depth", ("cl_khr_depth_images",)) for x in ("", "_array")]
MULTISAMPLED = [
    Declared(f"image2d{x}_msaa{y}", (MSAA,)) for x in ("", "_array") for y in ("", "_depth")
]
WRITTEN = Declared("to_image2d")
TAKING = KernelSet(
    "kernel void $name(global int *out, $image image) { *out = get_image_width(image); }",
    image=[*IMAGES, *DEPTHS, *MULTISAMPLED, WRITTEN],
)
WITH_QUEUE = Source("kernel void with_queue(queue_t queue) {}")


def _object(kernel: Kernel, index: int, value: Handle) -> Arguments:
    return {
        "kernel": kernel,
        "arg_index": index,
        "arg_size": POINTER_SIZE,
        "arg_value": Handles([value, None]),
    }


def _giving(code: Error, make: Callable[[Fixture], Handle | None], *needs: str) -> Rule:
    """Before OpenCL 3.1, CL_INVALID_ARG_VALUE is for any value that is not valid."""

    def change(t: Fixture, valid: Arguments) -> Arguments:
        return {"arg_value": Handles([make(t)], "void *")}

    return Rule(code, change, needs, also_before_3_1=(Error.INVALID_ARG_VALUE,))


def _expect_refused(t: Fixture, declared: Declared, value: Handle, code: Error) -> None:
    """One code is for any wrong memory object: the value's before OpenCL 3.1, and since then the
    object's."""
    kernel = t.fresh_kernel(*TAKING[declared])
    general = Error.INVALID_MEM_OBJECT if t.device.has("opencl_3_1") else Error.INVALID_ARG_VALUE
    with t.expect_error(
        code, CALL, sections.KERNEL_ARGUMENTS, also=[] if code is general else [general]
    ):
        kernel.set_argument(1, value)


SIZE_RULES = {
    "half_the_size": Rule(Error.INVALID_ARG_SIZE, {"arg_size": POINTER_SIZE // 2}),
    "twice_the_size": Rule(Error.INVALID_ARG_SIZE, {"arg_size": 2 * POINTER_SIZE}),
}
BUFFER = Control(
    CALL,
    sections.KERNEL_ARGUMENTS,
    lambda t: _object(t.fresh_kernel(KERNELS, "put"), 0, t.buffer(size=64)),
)
for name, rules in {
    "kernel": {"null": Rule(Error.INVALID_KERNEL, {"kernel": None})},
    "arg_index": {"past_the_last": Rule(Error.INVALID_ARG_INDEX, {"arg_index": 3})},
    "arg_mem_obj": SIZE_RULES,
}.items():
    BUFFER.test(suite, f"test_negative_invalid_{name}", rules, Tag.KHRONOS)
BUFFER.test(
    suite,
    "test_buffer_argument_errors",
    {
        "image": _giving(
            Error.INVALID_MEM_OBJECT, lambda t: image_of(t, MemType.IMAGE2D)[0], "opencl_3_1"
        ),
        "largest_index": Rule(Error.INVALID_ARG_INDEX, {"arg_index": 2**32 - 1}),
        "null_number": Rule(None, {"arg_index": 1, "arg_size": 4, "arg_value": None}),
        "value_for_local": Rule(
            None, lambda t, _: {"kernel": t.fresh_kernel(KERNELS, "idle_local"), "arg_index": 1}
        ),
    },
)


def _sampler(t: Fixture) -> Arguments:
    sampler = t.context.sampler(Addressing.CLAMP, Filter.NEAREST, normalized=False)
    return _object(t.fresh_kernel(SAMPLE, "sample"), 2, sampler)


SAMPLER = Control(CALL, sections.KERNEL_ARGUMENTS, _sampler)
SAMPLER.test(
    suite,
    "test_negative_invalid_arg_sampler",
    {
        "null": Rule(
            Error.INVALID_SAMPLER, {"arg_value": None}, also_before_3_1=(Error.INVALID_ARG_VALUE,)
        )
    },
    Tag.KHRONOS,
    needs=["images"],
)
SAMPLER.test(
    suite, "test_negative_invalid_arg_sampler_size", SIZE_RULES, Tag.KHRONOS, needs=["images"]
)
SAMPLER.test(
    suite,
    "test_sampler_argument_errors",
    {
        "points_to_null": _giving(Error.INVALID_SAMPLER, lambda t: None),
        "null_image": Rule(
            Error.INVALID_MEM_OBJECT,
            {"arg_index": 1, "arg_value": Handles([None], "cl_mem")},
            also_before_3_1=(Error.INVALID_ARG_VALUE,),
        ),
    },
    needs=["images"],
)


def _device_queue(t: Fixture) -> Arguments:
    t.context = t.new_context()
    return _object(
        t.fresh_kernel(WITH_QUEUE, "with_queue"), 0, with_mode(t, MODES["on_device_default"])
    )


QUEUE = Control(CALL, sections.KERNEL_ARGUMENTS, _device_queue)
QUEUE.test(
    suite,
    "test_negative_invalid_arg_queue",
    {"points_to_null": _giving(Error.INVALID_DEVICE_QUEUE, lambda t: None)},
    Tag.KHRONOS,
    needs=["device_queues"],
)
QUEUE.test(
    suite,
    "test_queue_argument_errors",
    SIZE_RULES | {"host_queue": _giving(Error.INVALID_DEVICE_QUEUE, lambda t: t.queue)},
    needs=["device_queues"],
)


def _wrong_sizes(t: Fixture, scalar: Element, wrong: Callable[[int], int]) -> None:
    values = TYPED.axes.arguments(f"/values={scalar.label}")["values"]
    kernel, memory = t.fresh_kernel(*TYPED[values]), t.host(t.random(256))
    for n, width in enumerate((1, 2, 3, 4, 8, 16)):
        size = scalar.vector(width).size
        t.call(CALL, kernel, 2 + 2 * n, size, memory)
        with t.expect_error(Error.INVALID_ARG_SIZE, CALL, sections.KERNEL_ARGUMENTS):
            t.call(CALL, kernel, 2 + 2 * n, wrong(size), memory)


@suite.test(Tag.KHRONOS, cases=axes(scalar=(*SCALARS, HALF, DOUBLE)))
def test_negative_invalid_arg_size(t: Fixture, scalar: Element) -> None:
    """A value of half its type's size is refused, at every width."""
    _wrong_sizes(t, scalar, lambda size: size // 2)


@suite.test(Tag.VALIDATION, cases=axes(scalar=(*SCALARS, HALF, DOUBLE)))
def test_large_argument_errors(t: Fixture, scalar: Element) -> None:
    """A value of twice its type's size is refused."""
    _wrong_sizes(t, scalar, lambda size: 2 * size)


@suite.test(Tag.VALIDATION, cases=axes(rule=("size", "index")))
def test_refused_argument_changes_nothing(t: Fixture, rule: str) -> None:
    """After a refusal the kernel still has the arguments that it had."""
    if rule == "size":
        t.need("opencl_3_1")  # the texts before 3.0.10 do not say what becomes of that argument
    kernel, out = t.fresh_kernel(KERNELS, "put"), t.buffer(unlike=uints([77]))
    kernel.set_arguments([out, 0, 77])
    with t.expect_error(None, CALL, sections.KERNEL_ARGUMENTS):
        t.call(CALL, kernel, *((2, 2) if rule == "size" else (3, 4)), uints([5]))
    t.queue.task(kernel, [])
    t.expect_contents(out, uints([77]))


@suite.test(
    Tag.KHRONOS, cases=axes(declared=[one for one in IMAGES + DEPTHS if "buffer" not in one.label])
)
def test_negative_set_kernel_arg_invalid_image(t: Fixture, declared: Declared) -> None:
    """A buffer is refused as an image."""
    _expect_refused(t, declared, t.buffer(size=64), Error.INVALID_MEM_OBJECT)


@suite.test(Tag.KHRONOS, cases=axes(declared=MULTISAMPLED))
def test_negative_set_kernel_arg_invalid_image_msaa(t: Fixture, declared: Declared) -> None:
    """A plain image is refused as one with several samples."""
    _expect_refused(t, declared, image_of(t, MemType.IMAGE2D)[0], Error.INVALID_MEM_OBJECT)


@suite.test(Tag.VALIDATION, cases=axes(declared=IMAGES + DEPTHS), needs=["opencl_3_1"])
def test_image_argument_errors(t: Fixture, declared: Declared) -> None:
    """An image is refused as an argument of another image type."""
    kind = MemType.IMAGE1D if declared.label == "image2d" else MemType.IMAGE2D
    _expect_refused(t, declared, image_of(t, kind)[0], Error.INVALID_MEM_OBJECT)


@suite.test(
    Tag.KHRONOS, cases=axes(image=(MemFlags.READ_ONLY, MemFlags.WRITE_ONLY)), needs=["images"]
)
def test_negative_set_read_write_image_arg(t: Fixture, image: MemFlags) -> None:
    """An image is refused where the kernel would use it against its flags."""
    declared = WRITTEN if image is MemFlags.READ_ONLY else Declared("image2d")
    _expect_refused(t, declared, t.context.image(image, FLAT), Error.INVALID_ARG_VALUE)


def _immutable(t: Fixture, shape: Shape, storage: MemFlags = MemFlags.COPY_HOST_PTR) -> Image:
    t.need("images_3d" if shape.kind is MemType.IMAGE3D else "images")
    return t.context.image(MemFlags.IMMUTABLE_EXT | storage, shape, t.host(t.random(shape.size)))


@suite.test(Tag.KHRONOS, cases=axes(memory=("buffer", "image")), needs=[IMMUTABLE])
def test_negative_set_immutable_memory_to_writeable_kernel_arg(t: Fixture, memory: str) -> None:
    """An immutable image is refused where the kernel may write; a buffer is that, or unchanged."""
    if memory == "image":
        _expect_refused(t, WRITTEN, _immutable(t, FLAT), Error.INVALID_ARG_VALUE)
        return
    data = t.random(64)
    buffer = t.buffer(MemFlags.IMMUTABLE_EXT | MemFlags.COPY_HOST_PTR, holding=data)
    kernel = t.fresh_kernel(KERNELS, "null_constant")
    kernel.set_argument(0, buffer)
    with suppress(DriverError):  # the specification lists no error for a buffer
        t.queue.launch(kernel, [None, buffer], 1)
    t.expect_contents(buffer, data)


@suite.test(
    Tag.KHRONOS,
    cases=axes(
        shape=SHAPES,
        storage=[MemFlags.USE_HOST_PTR, MemFlags.COPY_HOST_PTR, HOST_FLAGS["alloc_copy_host_ptr"]],
        map=(MapFlags.WRITE, MapFlags.WRITE_INVALIDATE_REGION),
    ),
    needs=[IMMUTABLE],
)
def test_negative_enqueue_map_image(
    t: Fixture, shape: Shape, storage: MemFlags, map: MapFlags
) -> None:
    """An immutable image may be mapped for reading only."""
    image = _immutable(t, shape, storage)
    t.queue.map_image(image, MapFlags.READ).release()
    with t.expect_error(Error.INVALID_OPERATION, "clEnqueueMapImage", sections.MAPPING_IMAGES):
        t.queue.map_image(image, map)
