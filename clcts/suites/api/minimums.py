"""The least that each limit and capability may be."""

from dataclasses import dataclass

from clcts.harness import (
    AtomicFlags,
    ExecutionFlags,
    Fixture,
    FloatFlags,
    Info,
    QueueFlags,
    Relay,
    Tag,
    axes,
)
from clcts.harness.support import c_name

from . import suite
from .platforms import expect_listed, version_in

KIB, MIB = 2**10, 2**20


@dataclass(frozen=True)
class Floor:
    """The `older` floors are those of OpenCL 1.2. Without the `feature` the limit must be 0."""

    name: Info
    full: int
    embedded: int
    older: int = 0
    feature: str = ""
    needs: tuple[str, ...] = ()
    older_embedded: int = 0

    def expect(self, t: Fixture, *, as_upstream: bool = False) -> int:
        """Returns the limit. Upstream takes the older floor for every version."""
        if self.feature and not t.device.has(self.feature):
            t.expect_info(t.device_id, self.name, 0)
            return 0
        least, older = (
            (self.embedded, self.older_embedded)
            if t.device.has("embedded")
            else (self.full, self.older)
        )
        is_older = older and (as_upstream or not t.device.has("opencl_2_0"))
        t.expect_at_least(t.device_id, self.name, older if is_older else least)
        return int(t.query(t.device_id, self.name))


_2_0 = ("opencl_2_0",)
FLOORS = {
    "parameter_size": Floor(Info.DEVICE_MAX_PARAMETER_SIZE, 1024, 256),
    "constant_args": Floor(Info.DEVICE_MAX_CONSTANT_ARGS, 8, 4),
    "constant_buffer_size": Floor(Info.DEVICE_MAX_CONSTANT_BUFFER_SIZE, 64 * KIB, KIB),
    "local_mem_size": Floor(Info.DEVICE_LOCAL_MEM_SIZE, 32 * KIB, KIB),
    "printf_buffer_size": Floor(Info.DEVICE_PRINTF_BUFFER_SIZE, MIB, KIB),
    "compute_units": Floor(Info.DEVICE_MAX_COMPUTE_UNITS, 1, 1),
    "dimensions": Floor(Info.DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3, 3),
    "work_group_size": Floor(Info.DEVICE_MAX_WORK_GROUP_SIZE, 1, 1),
    "base_alignment": Floor(Info.DEVICE_MEM_BASE_ADDR_ALIGN, 1024, 512),
    "type_alignment": Floor(Info.DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 128, 64),
    "read_image_args": Floor(Info.DEVICE_MAX_READ_IMAGE_ARGS, 128, 8, 0, "images"),
    "write_image_args": Floor(
        Info.DEVICE_MAX_WRITE_IMAGE_ARGS, 64, 8, 8, "images", older_embedded=1
    ),
    "read_write_image_args": Floor(
        Info.DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 64, 8, 0, "images_read_write", _2_0
    ),
    "samplers": Floor(Info.DEVICE_MAX_SAMPLERS, 16, 8, 0, "images"),
    "image_2d_width": Floor(Info.DEVICE_IMAGE2D_MAX_WIDTH, 16384, 2048, 8192, "images"),
    "image_2d_height": Floor(Info.DEVICE_IMAGE2D_MAX_HEIGHT, 16384, 2048, 8192, "images"),
    "image_3d_width": Floor(Info.DEVICE_IMAGE3D_MAX_WIDTH, 2048, 2048, 0, "images_3d"),
    "image_3d_height": Floor(Info.DEVICE_IMAGE3D_MAX_HEIGHT, 2048, 2048, 0, "images_3d"),
    "image_3d_depth": Floor(Info.DEVICE_IMAGE3D_MAX_DEPTH, 2048, 2048, 0, "images_3d"),
    "image_array_size": Floor(Info.DEVICE_IMAGE_MAX_ARRAY_SIZE, 2048, 256, 0, "images"),
    "image_buffer_size": Floor(Info.DEVICE_IMAGE_MAX_BUFFER_SIZE, 65536, 2048, 0, "images"),
    "pipe_args": Floor(Info.DEVICE_MAX_PIPE_ARGS, 16, 16, 0, "pipes", _2_0),
    "pipe_reservations": Floor(Info.DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 1, 1, 0, "pipes", _2_0),
    "pipe_packet_size": Floor(Info.DEVICE_PIPE_MAX_PACKET_SIZE, 1024, 1024, 0, "pipes", _2_0),
    "device_queue_preferred_size": Floor(
        Info.DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 16 * KIB, 16 * KIB, 0, "device_queues", _2_0
    ),
    "device_queue_size": Floor(
        Info.DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 256 * KIB, 64 * KIB, 0, "device_queues", _2_0
    ),
    "device_queues": Floor(Info.DEVICE_MAX_ON_DEVICE_QUEUES, 1, 1, 0, "device_queues", _2_0),
    "device_events": Floor(Info.DEVICE_MAX_ON_DEVICE_EVENTS, 1024, 1024, 0, "device_queues", _2_0),
    "sub_groups": Floor(
        Info.DEVICE_MAX_NUM_SUB_GROUPS, 1, 1, 0, "sub_group_queries", ("opencl_2_1",)
    ),
}
SINCE_1_1 = """
    byte_addressable_store global_int32_base_atomics global_int32_extended_atomics
    local_int32_base_atomics local_int32_extended_atomics
"""
IEEE = FloatFlags.ROUND_TO_NEAREST | FloatFlags.INF_NAN


def expect_bits(t: Fixture, name: Info, *choices: int) -> None:
    """A bit-field has all the bits of one of these."""
    found = t.query(t.device_id, name)
    holds = any(found & bits == bits for bits in choices)
    t.expect_answers(
        holds, f"CL_{name.name} is {found:#x}, and needs {' or '.join(map(c_name, choices))}"
    )


def expect_doubles(t: Fixture) -> None:
    directed = FloatFlags.ROUND_TO_ZERO | FloatFlags.ROUND_TO_INF
    least = IEEE | FloatFlags.FMA | FloatFlags.DENORM
    expect_bits(
        t, Info.DEVICE_DOUBLE_FP_CONFIG, least if t.device.has("opencl_2_0") else least | directed
    )


def expect_allocation_floor(t: Fixture) -> None:
    quarter = t.query(t.device_id, Info.DEVICE_GLOBAL_MEM_SIZE) // 4
    least = MIB if t.device.has("embedded") else max(min(quarter, 1024 * MIB), 32 * MIB)
    t.expect_at_least(t.device_id, Info.DEVICE_MAX_MEM_ALLOC_SIZE, least)


@suite.test(cases=axes(limit=FLOORS))
def test_device_minimums(t: Fixture, limit: Floor) -> None:
    """A limit is no less than the minimum for the version and profile, or 0 without its feature."""
    limit.expect(t)


@suite.test(cases=axes(limit=("allocation", "global_variable_size")))
def test_derived_minimums(t: Fixture, limit: str) -> None:
    """A limit whose minimum depends on another answer is no less than that."""
    if limit == "allocation":
        expect_allocation_floor(t)
        return
    t.device.need(_2_0)
    name = Info.DEVICE_MAX_GLOBAL_VARIABLE_SIZE
    is_absent = t.device.has("opencl_3_0") and not t.query(t.device_id, name)
    t.expect_at_least(t.device_id, name, 0 if is_absent else 64 * KIB)


@suite.test(Tag.KHRONOS)
def test_min_max_compute_units(t: Fixture) -> None:
    """There is a compute unit."""
    FLOORS["compute_units"].expect(t)


@suite.test(Tag.KHRONOS)
def test_min_data_type_align_size_alignment(t: Fixture) -> None:
    """Buffers are aligned to a power of two that suits the largest type."""
    least = 1024 if t.device.has("int64") else 512
    t.expect_info(t.device_id, Info.DEVICE_MEM_BASE_ADDR_ALIGN, *(least << n for n in range(22)))


@suite.test(Tag.KHRONOS)
def test_min_max_single_fp_config(t: Fixture) -> None:
    """Floats round to nearest and have infinities; in the embedded profile they may truncate."""
    embedded = FloatFlags.ROUND_TO_NEAREST, FloatFlags.ROUND_TO_ZERO
    expect_bits(
        t, Info.DEVICE_SINGLE_FP_CONFIG, *(embedded if t.device.has("embedded") else [IEEE])
    )


@suite.test(Tag.KHRONOS)
def test_min_max_double_fp_config(t: Fixture) -> None:
    """Doubles, if there are any, have what the device's version requires."""
    if not t.query(t.device_id, Info.DEVICE_DOUBLE_FP_CONFIG):
        t.skip("the device has no doubles")
    expect_doubles(t)


@suite.test(Tag.KHRONOS)
def test_min_max_execution_capabilities(t: Fixture) -> None:
    """The device can run kernels."""
    expect_bits(t, Info.DEVICE_EXECUTION_CAPABILITIES, ExecutionFlags.KERNEL)


@suite.test(Tag.KHRONOS)
def test_min_max_queue_properties(t: Fixture) -> None:
    """The device offers profiling, and a queue with all that it offers works."""
    expect_bits(t, Info.DEVICE_QUEUE_PROPERTIES, QueueFlags.PROFILING_ENABLE)
    queue = t.context.new_queue(profiling=True, out_of_order=t.device.has("out_of_order"))
    Relay(t).go_round([queue])


@suite.test(Tag.KHRONOS)
def test_min_max_device_version(t: Fixture) -> None:
    """The device lists the extensions that its version requires."""
    names = SINCE_1_1.split()
    if t.device.level[0] == 2:
        names += ["3d_image_writes", "depth_images", "image2d_from_buffer"]
    expect_listed(t, Info.DEVICE_EXTENSIONS, [f"cl_khr_{name}" for name in names])


@suite.test(Tag.KHRONOS, needs=["compiler"])
def test_min_max_language_version(t: Fixture) -> None:
    """The language's version has its form, and is as new as the device's requires."""
    text = t.query(t.device_id, Info.DEVICE_OPENCL_C_VERSION)
    least = [2, 0] if t.device.level[0] == 2 else [1, 2]
    holds = text.startswith("OpenCL C ") and version_in(text) >= least
    t.expect_answers(holds, f"CL_DEVICE_OPENCL_C_VERSION is {text!r:.100}")


_ORDERS = AtomicFlags.ORDER_RELAXED, AtomicFlags.ORDER_ACQ_REL, AtomicFlags.ORDER_SEQ_CST
_SCOPES = AtomicFlags.SCOPE_WORK_GROUP, AtomicFlags.SCOPE_DEVICE, AtomicFlags.SCOPE_ALL_DEVICES
ATOMICS = (Info.DEVICE_ATOMIC_MEMORY_CAPABILITIES, Info.DEVICE_ATOMIC_FENCE_CAPABILITIES)


def expect_hierarchies(t: Fixture, query: Info) -> None:
    found = t.query(t.device_id, query)
    for ladder in _ORDERS, _SCOPES:
        steps = [bool(found & bit) for bit in ladder]
        t.expect_answers(steps == sorted(steps, reverse=True), f"CL_{query.name} is {found:#x}")


@suite.test(cases=axes(query=ATOMICS), needs=["opencl_3_0"])
def test_atomic_hierarchies(t: Fixture, query: Info) -> None:
    """A memory order comes with the weaker ones, and a scope with the narrower ones."""
    expect_hierarchies(t, query)


@suite.test()
def test_compiler_availability(t: Fixture) -> None:
    """The full profile has a compiler, and a compiler has a linker."""
    has_compiler = t.query(t.device_id, Info.DEVICE_COMPILER_AVAILABLE)
    t.expect_in_order(
        "the least and CL_DEVICE_COMPILER_AVAILABLE",
        int(not t.device.has("embedded")),
        has_compiler,
    )
    t.expect_at_least(t.device_id, Info.DEVICE_LINKER_AVAILABLE, has_compiler)
