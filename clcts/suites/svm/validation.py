"""The error rules of the calls for shared memory."""

from clcts.harness import (
    ENQUEUE_RULES,
    ON_SVM_FREE,
    POINTER_SIZE,
    Arguments,
    Control,
    Error,
    Fixture,
    Handles,
    HostMemory,
    Info,
    MapFlags,
    MemFlags,
    Numbers,
    Rule,
    Tag,
    axes,
    invalid,
    sizes,
)
from clcts.harness.support import sections

from . import suite
from .sharing import BYTES, FINE_GRAIN, WITH_ATOMICS, svm_copy, svm_map, svm_unmap

SIZE = 1024


def _memory(t: Fixture) -> HostMemory:
    return t.context.svm(MemFlags.READ_WRITE, SIZE).memory


def _unsupported(flags: MemFlags, feature: str) -> Rule:
    def change(t: Fixture, valid: Arguments) -> Arguments:
        if t.device.has(feature):
            t.skip("the device supports this kind of allocation")
        return {"flags": flags}

    return Rule(None, change)


Control("clSVMAlloc", sections.SVM, lambda t: {"context": t.context, "size": SIZE}).test(
    suite,
    "test_svm_alloc_errors",
    {
        "null_context": Rule(None, {"context": None}),
        "no_size": Rule(None, {"size": 0}),
        "above_the_limit": Rule(None, lambda t, _: {"size": t.device.max_allocation + 1}),
        "odd_alignment": Rule(None, {"alignment": 24}),
        "atomics_alone": Rule(None, {"flags": MemFlags.SVM_ATOMICS}),
        "read_and_write_only": Rule(None, {"flags": MemFlags.READ_ONLY | MemFlags.WRITE_ONLY}),
        "read_write_and_only": Rule(None, {"flags": MemFlags.READ_WRITE | MemFlags.READ_ONLY}),
        "flag_of_buffers": Rule(None, {"flags": MemFlags.USE_HOST_PTR}),
        "unsupported_fine_grain": _unsupported(FINE_GRAIN, "svm_fine_buffers"),
        "unsupported_atomics": _unsupported(WITH_ATOMICS, "svm_atomics"),
    },
)


def _copy(t: Fixture) -> Arguments:
    ends = {"dst_ptr": _memory(t), "src_ptr": t.host(t.random(SIZE))}
    return {"command_queue": t.queue, **ends, "size": 64}


Control("clEnqueueSVMMemcpy", sections.SVM, _copy).test(
    suite,
    "test_svm_copy_errors",
    ENQUEUE_RULES
    | {
        "null_target": invalid(dst_ptr=None),
        "null_source": invalid(src_ptr=None),
        "last_byte_overlaps": Rule(
            Error.MEM_COPY_OVERLAP, lambda t, valid: {"src_ptr": valid["dst_ptr"][63:]}
        ),
        "host_ranges_overlap": Rule(
            Error.MEM_COPY_OVERLAP, lambda t, valid: {"dst_ptr": valid["src_ptr"][1:]}
        ),
    },
)


def _fill(t: Fixture) -> Arguments:
    pattern = {"pattern": t.host(t.random(256)), "pattern_size": 4}
    return {"command_queue": t.queue, "svm_ptr": _memory(t), **pattern, "size": 768}


Control("clEnqueueSVMMemFill", sections.SVM, _fill).test(
    suite,
    "test_svm_fill_errors",
    ENQUEUE_RULES
    | {
        "null_pointer": invalid(svm_ptr=None),
        "misaligned": Rule(Error.INVALID_VALUE, lambda t, valid: {"svm_ptr": valid["svm_ptr"][2:]}),
        "null_pattern": invalid(pattern=None),
        "empty_pattern": invalid(pattern_size=0),
        "odd_pattern": invalid(pattern_size=3),
        "wide_pattern": invalid(pattern_size=256),
        "uneven_size": invalid(size=766),
    },
)


def _map(t: Fixture) -> Arguments:
    place = {"svm_ptr": _memory(t), "size": SIZE}
    return {"command_queue": t.queue, "blocking_map": True, "flags": MapFlags.READ, **place}


Control(
    "clEnqueueSVMMap", sections.SVM, _map, lambda t, valid: svm_unmap(t.queue, valid["svm_ptr"])
).test(
    suite,
    "test_svm_map_errors",
    ENQUEUE_RULES
    | {
        "null_pointer": invalid(svm_ptr=None),
        "no_size": invalid(size=0),
        "unknown_flag": invalid(flags=1 << 20),
        "read_and_invalidate": invalid(flags=MapFlags.READ | MapFlags.WRITE_INVALIDATE_REGION),
    },
)


def _unmap(t: Fixture) -> Arguments:
    svm_map(t.queue, memory := _memory(t), MapFlags.READ)
    return {"command_queue": t.queue, "svm_ptr": memory}


Control(
    "clEnqueueSVMUnmap",
    sections.SVM,
    _unmap,
    lambda t, valid: svm_map(t.queue, valid["svm_ptr"], MapFlags.READ),
).test(suite, "test_svm_unmap_errors", ENQUEUE_RULES | {"null_pointer": invalid(svm_ptr=None)})


def _migrate(t: Fixture) -> Arguments:
    listed = {"num_svm_pointers": 1, "svm_pointers": Handles([_memory(t)], "const void *")}
    return {"command_queue": t.queue, **listed, "sizes": sizes(SIZE)}


Control("clEnqueueSVMMigrateMem", sections.SVM, _migrate).test(
    suite,
    "test_svm_migrate_errors",
    ENQUEUE_RULES
    | {
        "no_count": invalid(num_svm_pointers=0),
        "null_list": invalid(svm_pointers=None),
        "unknown_flag": Rule(Error.INVALID_VALUE, {"flags": 1 << 20}, ("opencl_3_1",)),
        "past_the_end": invalid(sizes=sizes(SIZE + 1)),
    },
    needs=["opencl_2_1"],
)


def _free(t: Fixture) -> Arguments:
    """The callback frees nothing, so the list can serve twice."""
    listed = {"num_svm_pointers": 1, "svm_pointers": Handles([_memory(t)], "void *")}
    return {
        "command_queue": t.queue,
        **listed,
        "pfn_free_func": ON_SVM_FREE,
        "user_data": t.callback(),
    }


Control("clEnqueueSVMFree", sections.SVM, _free).test(
    suite,
    "test_svm_free_errors",
    {name: rule for name, rule in ENQUEUE_RULES.items() if name != "foreign_event"}
    | {"no_count": invalid(num_svm_pointers=0), "null_list": invalid(svm_pointers=None)},
)


@suite.test(
    Tag.VALIDATION, cases=axes(call={"copy": "clEnqueueSVMMemcpy", "map": "clEnqueueSVMMap"})
)
def test_svm_failed_event_errors(t: Fixture, call: str) -> None:
    """A blocking call whose wait list holds a failed event returns an error."""
    t.context = t.new_context()
    memory, bad = _memory(t), t.context.user_event()
    bad.fail(-1)
    with t.expect_error(Error.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, call, sections.SVM):
        if call.endswith("Map"):
            svm_map(t.queue, memory, MapFlags.READ, after=[bad])
        else:
            svm_copy(t.queue, t.host(t.random(64)), memory, after=[bad])


Control(
    "clSetKernelArgSVMPointer",
    sections.KERNEL_ARGUMENTS,
    lambda t: {"kernel": t.fresh_kernel(BYTES, "move"), "arg_value": _memory(t)},
).test(
    suite,
    "test_svm_argument_errors",
    {
        "null_kernel": Rule(Error.INVALID_KERNEL, {"kernel": None}),
        "past_the_last": Rule(Error.INVALID_ARG_INDEX, {"arg_index": 2}),
    },
)


def _declare(t: Fixture) -> Arguments:
    return {
        "kernel": t.fresh_kernel(BYTES, "move"),
        "param_name": Info.KERNEL_EXEC_INFO_SVM_PTRS,
        "param_value_size": POINTER_SIZE,
        "param_value": Handles([_memory(t), None], "void *"),
    }


def _system(size: int) -> Arguments:
    name = Info.KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM
    return {"param_name": name, "param_value_size": size, "param_value": Numbers("cl_uint", 1, 0)}


def _unsupported_system(t: Fixture, valid: Arguments) -> Arguments:
    if t.device.has("svm_fine_system"):
        t.skip("the device can share all of the host's memory")
    return _system(4)


Control("clSetKernelExecInfo", sections.KERNEL_ARGUMENTS, _declare).test(
    suite,
    "test_exec_info_errors",
    {
        "null_kernel": Rule(Error.INVALID_KERNEL, {"kernel": None}),
        "unknown_name": invalid(param_name=0x7FFF),
        "null_value": invalid(param_value=None),
        "uneven_size": invalid(param_value_size=POINTER_SIZE + 1),
        "short_boolean": Rule(Error.INVALID_VALUE, _system(1), also=(Error.INVALID_OPERATION,)),
        "unsupported_system": Rule(Error.INVALID_OPERATION, _unsupported_system),
    },
)
