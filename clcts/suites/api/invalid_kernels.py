"""The error rules of the calls that make and query kernels and samplers."""

from functools import partial

from clcts.harness import (
    POINTER_SIZE,
    QUERY_RULES,
    Addressing,
    Arguments,
    Control,
    Error,
    Filter,
    Fixture,
    Info,
    MemFlags,
    MemType,
    Numbers,
    Rule,
    asking,
    invalid,
    sizes,
)
from clcts.harness.support import sections

from . import sub_groups, suite
from .invalid_contexts import NULL_CONTEXT
from .lifetime import KINDS
from .memory import image_of
from .programs import BOTH, FIRST
from .query_table import kernel
from .samplers import ADDRESSING, FILTER, NORMALIZED

NULL_KERNEL = {"null_kernel": Rule(Error.INVALID_KERNEL, {"kernel": None})}
FOREIGN_DEVICE = {
    "foreign_device": Rule(Error.INVALID_DEVICE, lambda t, _: {"device": t.other_device()})
}


def _program(t: Fixture) -> Arguments:
    return {"program": t.kernel(BOTH, "first").program}


def _room_for(t: Fixture, valid: Arguments, count: int) -> Arguments:
    return {"num_kernels": count, "kernels": t.output(2 * POINTER_SIZE)}


def _compiled(t: Fixture, valid: Arguments) -> Arguments:
    (program := t.context.program(FIRST)).compile([])
    return {"program": program}


PROGRAM_RULES = {
    "null_program": Rule(Error.INVALID_PROGRAM, {"program": None}),
    "not_built": Rule(
        Error.INVALID_PROGRAM_EXECUTABLE, lambda t, _: {"program": t.context.program(FIRST)}
    ),
    "only_compiled": Rule(Error.INVALID_PROGRAM_EXECUTABLE, _compiled),
}
NAMES = {
    "unknown": b"third",
    "empty": b"",
    "a_start": b"firs",
    "too_long": b"first_",
    "other_case": b"First",
    "no_kernel": b"no_kernel",
}
Control(
    "clCreateKernel", sections.CREATING_KERNELS, lambda t: _program(t) | {"kernel_name": b"first"}
).test(
    suite,
    "test_create_kernel_errors",
    PROGRAM_RULES
    | {"null_name": invalid(kernel_name=None)}
    | {f"name_{k}": Rule(Error.INVALID_KERNEL_NAME, {"kernel_name": v}) for k, v in NAMES.items()},
)
Control(
    "clCreateKernelsInProgram",
    sections.CREATING_KERNELS,
    lambda t: _program(t) | {"num_kernels_ret": t.output(4)},
).test(
    suite,
    "test_create_kernels_errors",
    PROGRAM_RULES
    | {
        f"room_for_{count}": Rule(Error.INVALID_VALUE, partial(_room_for, count=count))
        for count in (0, 1)
    },
)
Control("clCloneKernel", sections.COPYING_KERNELS, lambda t: {"source_kernel": kernel(t)}).test(
    suite,
    "test_clone_errors",
    {"null_kernel": Rule(Error.INVALID_KERNEL, {"source_kernel": None})},
    needs=["opencl_2_1"],
)


def _of_two_devices(t: Fixture, valid: Arguments) -> Arguments:
    return {"kernel": t.two_devices().kernel(BOTH, "first"), "device": None}


Control(
    "clGetKernelInfo",
    sections.KERNEL_QUERIES,
    lambda t: asking(t, Info.KERNEL_NUM_ARGS, kernel=kernel(t)),
).test(suite, "test_kernel_info_errors", NULL_KERNEL | QUERY_RULES)
Control(
    "clGetKernelWorkGroupInfo",
    sections.KERNEL_QUERIES,
    lambda t: asking(t, Info.KERNEL_WORK_GROUP_SIZE, kernel=kernel(t), device=t.device_id),
).test(
    suite,
    "test_work_group_info_errors",
    NULL_KERNEL
    | QUERY_RULES
    | FOREIGN_DEVICE
    | {
        "no_device_of_two": Rule(Error.INVALID_DEVICE, _of_two_devices),
        "not_built_in": invalid(param_name=Info.KERNEL_GLOBAL_WORK_SIZE),
    },
)
Control(
    "clGetKernelArgInfo",
    sections.KERNEL_QUERIES,
    lambda t: asking(t, Info.KERNEL_ARG_NAME, kernel=kernel(t)),
).test(
    suite,
    "test_argument_info_errors",
    NULL_KERNEL | QUERY_RULES | {"past_the_last": Rule(Error.INVALID_ARG_INDEX, {"arg_index": 1})},
    needs=["source"],
)


def _sub_groups(t: Fixture) -> Arguments:
    given = {"input_value_size": POINTER_SIZE, "input_value": sizes(1, 1, 1, 1)}
    # The texts before 3.0.11 have errors for the input of one query alone.
    name = sub_groups.COUNT if t.device.has("opencl_3_1") else sub_groups.LARGEST
    asked = asking(t, name, kernel=kernel(t), device=t.device_id, **given)
    return asked | {"param_value_size": POINTER_SIZE}


Control(sub_groups.CALL, sections.KERNEL_QUERIES, _sub_groups).test(
    suite,
    "test_sub_group_info_errors",
    NULL_KERNEL
    | QUERY_RULES
    | FOREIGN_DEVICE
    | {
        "no_device_of_two": Rule(Error.INVALID_DEVICE, _of_two_devices),
        "null_input": invalid(input_value=None),
        "empty_input": invalid(input_value_size=0),
        "uneven_input": invalid(input_value_size=POINTER_SIZE + 1),
    },
    needs=["sub_group_queries"],
)

Control(
    "clCreateSampler",
    sections.SAMPLERS,
    lambda t: {
        "context": t.context,
        "addressing_mode": Addressing.CLAMP,
        "filter_mode": Filter.NEAREST,
    },
).test(
    suite,
    "test_sampler_errors",
    NULL_CONTEXT
    | {
        "unknown_addressing": invalid(addressing_mode=0x7FFF),
        "unknown_filter": invalid(filter_mode=0x7FFF),
    },
    needs=["images"],
)
BAD_LISTS = {
    "unknown_property": (0x7FFF, 0),
    "unknown_addressing": (ADDRESSING, 0x7FFF),
    "unknown_filter": (FILTER, 0x7FFF),
    "normalized_twice": (NORMALIZED, 1) * 2,
    "addressing_twice": (ADDRESSING, Addressing.CLAMP) * 2,
    "filter_twice": (FILTER, Filter.NEAREST) * 2,
}
Control(
    "clCreateSamplerWithProperties",
    sections.SAMPLERS,
    lambda t: {
        "context": t.context,
        "sampler_properties": Numbers("cl_sampler_properties", NORMALIZED, 1, 0),
    },
).test(
    suite,
    "test_sampler_property_errors",
    NULL_CONTEXT
    | {
        name: invalid(sampler_properties=Numbers("cl_sampler_properties", *listed, 0))
        for name, listed in BAD_LISTS.items()
    },
    needs=["images", "opencl_2_0"],
)
Control(
    "clGetSamplerInfo",
    sections.SAMPLERS,
    lambda t: asking(t, FILTER, sampler=KINDS["sampler"].make(t)),
).test(
    suite,
    "test_sampler_info_errors",
    QUERY_RULES | {"null_sampler": Rule(Error.INVALID_SAMPLER, {"sampler": None})},
)
Control(
    "clGetImageInfo",
    sections.IMAGE_QUERIES,
    lambda t: asking(t, Info.IMAGE_WIDTH, image=image_of(t, MemType.IMAGE2D)[0]),
).test(
    suite,
    "test_image_info_errors",
    QUERY_RULES
    | {"buffer": Rule(Error.INVALID_MEM_OBJECT, lambda t, _: {"image": t.buffer(size=64)})},
)
Control(
    "clGetSupportedImageFormats",
    sections.IMAGE_FORMATS,
    lambda t: {
        "context": t.context,
        "flags": MemFlags.READ_ONLY,
        "image_type": MemType.IMAGE2D,
        "num_entries": 1,
        "image_formats": t.output(8),
    },
).test(
    suite,
    "test_format_list_errors",
    NULL_CONTEXT
    | {
        "no_entries": invalid(num_entries=0),
        "type_of_buffers": invalid(image_type=MemType.BUFFER),
        "unknown_flag": invalid(flags=1 << 40),
    },
    needs=["images"],
)
