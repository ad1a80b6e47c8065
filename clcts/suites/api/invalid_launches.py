"""The error rules of the calls that run kernels."""

import numpy as np

from clcts.harness import (
    ENQUEUE_RULES,
    NATIVE_COPY,
    POINTER_SIZE,
    SIZE_MAX,
    Arguments,
    Control,
    Error,
    Fixture,
    Handles,
    Info,
    Kernel,
    Local,
    MemType,
    Rule,
    Source,
    Tag,
    invalid,
    sizes,
    uints,
)
from clcts.harness.support import sections

from . import suite
from .arguments import KERNELS
from .invalid_kernels import NULL_KERNEL
from .kernel_info import GROUPS, requiring
from .launches import COUNTING, native_copy
from .memory import image_of
from .queues import ON_DEVICE, with_mode

UNIFORM = Source(COUNTING.text, language=None)
GROUP_SIZE, ITEM_SIZE = Error.INVALID_WORK_GROUP_SIZE, Error.INVALID_WORK_ITEM_SIZE


def _ready(t: Fixture, kernel: Kernel) -> Kernel:
    kernel.set_arguments([t.buffer(holding=uints([0, 0, 0]))])
    return kernel


def _task(t: Fixture) -> Arguments:
    return {"command_queue": t.queue, "kernel": _ready(t, t.fresh_kernel(UNIFORM, "count"))}


def _range(t: Fixture) -> Arguments:
    return _task(t) | {"work_dim": 3, "global_work_size": sizes(2, 2, 2, *[1] * 64)}


def _unset(index: int) -> Rule:
    def change(t: Fixture, valid: Arguments) -> Arguments:
        kernel, values = t.fresh_kernel(KERNELS, "idle_local"), (t.buffer(size=64), Local(4), 0)
        for other in {0, 1, 2} - {index}:
            kernel.set_argument(other, values[other])
        return {"kernel": kernel}

    return Rule(Error.INVALID_KERNEL_ARGS, change)


def _required(t: Fixture, valid: Arguments) -> Arguments:
    kernel = _ready(t, requiring(t, GROUPS["2x1x1"]))
    kernel.set_argument(1, 0)
    return {"kernel": kernel} | ({"local_work_size": sizes(1, 1, 1)} if "work_dim" in valid else {})


def _built_elsewhere(t: Fixture, valid: Arguments) -> Arguments:
    t.context = t.new_context([t.device_id, t.other_device()])
    (program := t.context.program(UNIFORM.text)).build([t.device_id], "")
    return {"command_queue": t.context.queues[1], "kernel": _ready(t, program.kernel("count"))}


def _too_large(t: Fixture, valid: Arguments) -> Arguments:
    group = sizes(valid["kernel"].max_group_size(t.device_id) // 2 + 1, 2, 1)
    return {"global_work_size": group, "local_work_size": group}


def _too_long(axis: int) -> Rule:
    def change(t: Fixture, valid: Arguments) -> Arguments:
        side = t.query(t.device_id, Info.DEVICE_MAX_WORK_ITEM_SIZES)[axis] + 1
        group = sizes(*(side if other == axis else 1 for other in range(3)))
        return {"global_work_size": group, "local_work_size": group}

    return Rule(ITEM_SIZE, change, also=(GROUP_SIZE,))


def _before_2_1(change: Arguments) -> Rule:
    def only_then(t: Fixture, valid: Arguments) -> Arguments:
        return (
            t.skip("since OpenCL 2.1 a range may be empty")
            if t.device.has("opencl_2_1")
            else change
        )

    return Rule(Error.INVALID_GLOBAL_WORK_SIZE, only_then)


KERNEL_RULES = NULL_KERNEL | {
    "foreign_kernel": Rule(
        Error.INVALID_CONTEXT, lambda t, _: {"command_queue": t.foreign_context().queue}
    ),
    "device_queue": Rule(
        Error.INVALID_COMMAND_QUEUE,
        lambda t, _: {"command_queue": with_mode(t, ON_DEVICE)},
        ("device_queues",),
    ),
    "built_elsewhere": Rule(Error.INVALID_PROGRAM_EXECUTABLE, _built_elsewhere),
    "unset_buffer": _unset(0),
    "unset_local": _unset(1),
    "unset_number": _unset(2),
}
RANGE_RULES = {
    "no_dimensions": Rule(Error.INVALID_WORK_DIMENSION, {"work_dim": 0}),
    "too_many_dimensions": Rule(
        Error.INVALID_WORK_DIMENSION,
        lambda t, _: {
            "work_dim": int(t.query(t.device_id, Info.DEVICE_MAX_WORK_ITEM_DIMENSIONS)) + 1
        },
    ),
    "offset_overflows": Rule(
        Error.INVALID_GLOBAL_OFFSET, {"global_work_offset": sizes(0, SIZE_MAX, 0)}
    ),
}
Control("clEnqueueNDRangeKernel", sections.EXECUTING, _range).test(
    suite,
    "test_launch_errors",
    ENQUEUE_RULES
    | KERNEL_RULES
    | RANGE_RULES
    | {f"too_long_in_{name}": _too_long(axis) for axis, name in enumerate("xyz")}
    | {
        "null_range": _before_2_1({"global_work_size": None}),
        "empty_range": _before_2_1({"global_work_size": sizes(2, 0, 2)}),
        "too_large_a_group": Rule(GROUP_SIZE, _too_large, also=(ITEM_SIZE,)),
        "empty_group": Rule(GROUP_SIZE, {"local_work_size": sizes(1, 0, 1)}, ("opencl_3_1",)),
        "uneven_groups": Rule(
            GROUP_SIZE,
            {"global_work_size": sizes(3, 1, 1), "local_work_size": sizes(2, 1, 1)},
            ("source",),
            also=(ITEM_SIZE,),
        ),
        "not_the_required_group": Rule(GROUP_SIZE, _required),
    },
)
Control("clEnqueueTask", sections.EXECUTING, _task).test(
    suite,
    "test_task_errors",
    ENQUEUE_RULES | KERNEL_RULES | {"not_the_required_group": Rule(GROUP_SIZE, _required)},
)
Control(
    "clGetKernelSuggestedLocalWorkSizeKHR",
    sections.KERNEL_QUERIES,
    lambda t: _range(t) | {"suggested_local_work_size": t.output(67 * POINTER_SIZE)},
).test(
    suite,
    "test_suggestion_errors",
    KERNEL_RULES
    | RANGE_RULES
    | {
        "null_queue": ENQUEUE_RULES["null_queue"],
        "null_range": Rule(Error.INVALID_GLOBAL_WORK_SIZE, {"global_work_size": None}),
        "empty_range": Rule(Error.INVALID_GLOBAL_WORK_SIZE, {"global_work_size": sizes(2, 0, 2)}),
        "null_output": invalid(suggested_local_work_size=None),
    },
    needs=["cl_khr_suggested_local_work_size"],
)


def _native(t: Fixture) -> Arguments:
    return {"command_queue": t.queue} | native_copy(t, t.buffer(size=64), t.buffer(size=64))


Control("clEnqueueNativeKernel", sections.EXECUTING, _native).test(
    suite,
    "test_native_kernel_errors",
    ENQUEUE_RULES
    | {
        "null_function": invalid(user_func=None),
        "null_arguments": invalid(args=None),
        "no_argument_size": invalid(cb_args=0),
        "null_buffers": invalid(mem_list=None),
        "null_places": invalid(args_mem_loc=None),
        "no_buffer_count": invalid(num_mem_objects=0),
        "image": Rule(
            Error.INVALID_MEM_OBJECT,
            lambda t, valid: {
                "mem_list": Handles([image_of(t, MemType.IMAGE2D)[0], valid["mem_list"].items[1]])
            },
        ),
    },
)


@suite.test(Tag.VALIDATION)
def test_native_kernel_unsupported(t: Fixture) -> None:
    """A device that cannot run native kernels refuses them."""
    if t.device.has("native_kernels"):
        t.skip("the device can run native kernels")
    memory = t.host(np.zeros(3, np.uintp))
    with t.expect_error(Error.INVALID_OPERATION, "clEnqueueNativeKernel", sections.EXECUTING):
        t.queue.enqueue("clEnqueueNativeKernel", (NATIVE_COPY, memory, len(memory), 0, None, None))
