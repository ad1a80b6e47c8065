"""An optional feature is wholly there, or absent in the way that OpenCL 3.0 lays down."""

from collections.abc import Sequence

from clcts.harness import (
    IMAGE_TYPES,
    ON_OBJECT,
    POINTER_SIZE,
    AtomicFlags,
    ChannelOrder,
    Error,
    Fixture,
    FloatFlags,
    Handles,
    Info,
    MapFlags,
    MemFlags,
    MemType,
    Numbers,
    Program,
    QueueFlags,
    Shape,
    SvmFlags,
    Tag,
    Text,
    axes,
    uints,
)
from clcts.harness.support import sections

from . import suite
from .image_limits import listed_formats
from .launches import COUNTING
from .minimums import ATOMICS, FLOORS, IEEE, expect_bits, expect_doubles, expect_hierarchies
from .programs import BOTH, FIRST

NEEDS = ["opencl_3_0"]
WRITING = (MemFlags.WRITE_ONLY, MemFlags.READ_WRITE, MemFlags.KERNEL_READ_AND_WRITE)
# A device without images lists no format, and its largest image is empty.
NO_IMAGE_IS_VALID = [Error.IMAGE_FORMAT_NOT_SUPPORTED, Error.INVALID_IMAGE_SIZE]


def _refused(
    t: Fixture,
    call: str,
    *arguments: object,
    code: Error | None = Error.INVALID_OPERATION,
    also: Sequence[Error] = (),
) -> None:
    """Without the feature some calls have no valid arguments. `also` has the errors for those."""
    with t.expect_error(code, call, sections.OPTIONAL, also=also):
        t.call(call, *arguments)


def _expect_zeros(t: Fixture, *names: Info) -> None:
    for name in names:
        t.expect_info(t.device_id, name, 0)


def _expect_extension(t: Fixture, name: str, is_offered: object) -> None:
    is_listed = name in t.query(t.device_id, Info.DEVICE_EXTENSIONS).split()
    problem = "is listed without its feature" if is_listed else "is not listed with its feature"
    t.expect_answers(is_listed == bool(is_offered), f"{name} {problem}")


def _program(t: Fixture) -> Program:
    return t.kernel(BOTH, "first").program


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_svm(t: Fixture) -> None:
    """Shared memory has coarse grain, or else each of its calls is refused."""
    t.expect_info(t.buffer(size=64), Info.MEM_USES_SVM_POINTER, False)
    if t.device.has("svm"):
        expect_bits(t, Info.DEVICE_SVM_CAPABILITIES, SvmFlags.COARSE_GRAIN_BUFFER)
        return
    memory, kernel, sync = t.host(t.random(128)), t.fresh_kernel(BOTH, "first"), (0, None, None)
    listed = Handles([memory], "void *")
    _refused(t, "clSVMAlloc", t.context, MemFlags.READ_WRITE, 64, 0, code=None)
    t.call("clSVMFree", t.context, memory)
    _refused(t, "clEnqueueSVMFree", t.queue, 1, listed, None, None, *sync)
    _refused(t, "clEnqueueSVMMemcpy", t.queue, True, memory, memory[64:], 64, *sync)
    _refused(t, "clEnqueueSVMMemFill", t.queue, memory, memory[64:], 4, 64, *sync)
    _refused(t, "clEnqueueSVMMap", t.queue, True, MapFlags.READ, memory, 64, *sync)
    _refused(t, "clEnqueueSVMUnmap", t.queue, memory, *sync)
    _refused(
        t, "clEnqueueSVMMigrateMem", t.queue, 1, Handles([memory], "const void *"), None, 0, *sync
    )
    _refused(t, "clSetKernelArgSVMPointer", kernel, 0, memory, also=[Error.INVALID_ARG_VALUE])
    _refused(t, "clSetKernelExecInfo", kernel, Info.KERNEL_EXEC_INFO_SVM_PTRS, POINTER_SIZE, listed)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_memory_model(t: Fixture) -> None:
    """Atomics and fences have the least orders and scope, and all that lie below their best."""
    least = AtomicFlags.ORDER_RELAXED | AtomicFlags.SCOPE_WORK_GROUP
    expect_bits(t, ATOMICS[0], least)
    expect_bits(t, ATOMICS[1], least | AtomicFlags.ORDER_ACQ_REL)
    for query in ATOMICS:
        expect_hierarchies(t, query)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_device_enqueue(t: Fixture) -> None:
    """On-device queues come with generic addresses, or else have no limits and no default."""
    if t.device.has("default_queue"):
        t.expect_info(t.device_id, Info.DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 3)
    else:
        also = [Error.INVALID_COMMAND_QUEUE]
        _refused(t, "clSetDefaultDeviceCommandQueue", t.context, t.device_id, None, also=also)
    if t.device.has("device_queues"):
        t.expect_info(t.device_id, Info.DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, True)
        modes = QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE | QueueFlags.PROFILING_ENABLE
        expect_bits(t, Info.DEVICE_QUEUE_ON_DEVICE_PROPERTIES, modes)
        return
    limits = [floor.name for floor in FLOORS.values() if floor.feature == "device_queues"]
    _expect_zeros(t, Info.DEVICE_QUEUE_ON_DEVICE_PROPERTIES, *limits)
    t.expect_no_answer(t.queue, Info.QUEUE_SIZE, Error.INVALID_COMMAND_QUEUE, sections.OPTIONAL)
    t.expect_info(t.queue, Info.QUEUE_DEVICE_DEFAULT, None)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_pipes(t: Fixture) -> None:
    """Pipes come with generic addresses, or else have no limits and cannot be made."""
    if t.device.has("pipes"):
        t.expect_info(t.device_id, Info.DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, True)
        return
    _expect_zeros(t, *(floor.name for floor in FLOORS.values() if floor.feature == "pipes"))
    _refused(
        t, "clCreatePipe", t.context, MemFlags.NONE, 4, 16, None, also=[Error.INVALID_PIPE_SIZE]
    )
    t.expect_no_answer(
        t.buffer(size=64), Info.PIPE_PACKET_SIZE, Error.INVALID_MEM_OBJECT, sections.OPTIONAL
    )


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_progvar(t: Fixture) -> None:
    """Without variables at program scope, their sizes are all 0."""
    is_absent = not t.query(t.device_id, Info.DEVICE_MAX_GLOBAL_VARIABLE_SIZE)
    allowed = [0] if is_absent else []
    t.expect_info(t.device_id, Info.DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, *allowed)
    name = Info.PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE
    t.expect_info(_program(t), name, *allowed, argument=t.device_id)


@suite.test(Tag.KHRONOS, cases=axes(dimensions=(1, 2, 3)), needs=NEEDS)
def test_consistency_non_uniform_work_group(t: Fixture, dimensions: int) -> None:
    """Groups that do not divide the range run, or are refused if the device has no such groups."""
    kernel, out = t.kernel(COUNTING, "count"), t.buffer(holding=uints([0, 0]))
    items, local = (1,) * (dimensions - 1) + (3,), (1,) * (dimensions - 1) + (2,)
    if t.grid(kernel, local, (1, 1, 1)).local != local:
        t.skip("work-groups of one item divide every range")
    if t.device.has("non_uniform"):
        t.queue.launch(kernel, [out], items, local=local)
        t.expect_contents(out, uints([3]), "the count of items")
        return
    with t.expect_error(Error.INVALID_WORK_GROUP_SIZE, "clEnqueueNDRangeKernel", sections.OPTIONAL):
        t.queue.launch(kernel, [out], items, local=local)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_read_write_images(t: Fixture) -> None:
    """Formats for read-write images are listed if, and only if, kernels can take those."""
    count = sum(len(listed_formats(t, WRITING[2], kind)) for kind in IMAGE_TYPES)
    limit = t.query(t.device_id, Info.DEVICE_MAX_READ_WRITE_IMAGE_ARGS)
    holds = bool(count) == bool(limit) or (limit and t.device.has("embedded"))
    t.expect_answers(holds, f"{int(limit)} such arguments are allowed, and {count} formats listed")


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_2d_image_from_buffer(t: Fixture) -> None:
    """The extension comes with two alignments, or else no 2D image is made from a buffer."""
    names = Info.DEVICE_IMAGE_PITCH_ALIGNMENT, Info.DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT
    if t.device.has("cl_khr_image2d_from_buffer"):
        for name in names:
            t.expect_info(t.device_id, name, *(1 << n for n in range(32)))
        return
    _expect_zeros(t, *names)
    shape = Shape(MemType.IMAGE2D, 64, 2)
    buffer = t.buffer(MemFlags.READ_ONLY, size=shape.size)
    rest = MemFlags.READ_ONLY, shape.format(), shape.descriptor(buffer=buffer), None
    also = [] if t.device.has("images") else NO_IMAGE_IS_VALID
    _refused(t, "clCreateImage", t.context, *rest, also=also)
    _refused(t, "clCreateImageWithProperties", t.context, None, *rest, also=also)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_depth_images(t: Fixture) -> None:
    """Depth formats are listed if, and only if, their extension is."""
    orders = [order for flags in WRITING for order, _ in listed_formats(t, flags, MemType.IMAGE2D)]
    _expect_extension(t, "cl_khr_depth_images", ChannelOrder.DEPTH in orders)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_3d_image_writes(t: Fixture) -> None:
    """Formats for writing 3D images are listed if, and only if, their extension is."""
    formats = [one for flags in WRITING for one in listed_formats(t, flags, MemType.IMAGE3D)]
    _expect_extension(t, "cl_khr_3d_image_writes", formats)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_device_and_host_timer(t: Fixture) -> None:
    """The timers can be read if, and only if, the host's has a resolution."""
    code = Error.SUCCESS if t.device.has("host_timer") else Error.INVALID_OPERATION
    _refused(t, "clGetDeviceAndHostTimer", t.device_id, t.output(8), t.output(8), code=code)
    _refused(t, "clGetHostTimer", t.device_id, t.output(8), code=code)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_il_programs(t: Fixture) -> None:
    """Intermediate languages are in both lists, or in neither and their calls are refused."""
    named, numbered = (
        t.query(t.device_id, x) for x in (Info.DEVICE_IL_VERSION, Info.DEVICE_ILS_WITH_VERSION)
    )
    t.expect_answers(
        bool(named) == bool(numbered), "only one list of intermediate languages is empty"
    )
    if named:
        return
    _expect_extension(t, "cl_khr_il_program", False)
    t.expect_info(_program(t), Info.PROGRAM_IL, [])
    _refused(t, "clCreateProgramWithIL", t.context, t.random(64), 64, also=[Error.INVALID_VALUE])
    constant, also = (0, 4, Numbers("cl_uint", 1)), [Error.INVALID_PROGRAM, Error.INVALID_SPEC_ID]
    _refused(t, "clSetProgramSpecializationConstant", _program(t), *constant, also=also)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_subgroups(t: Fixture) -> None:
    """Kernels tell of sub-groups, or else the device has none of what goes with them."""
    is_offered = t.device.has("sub_group_queries")
    if not is_offered:
        _expect_zeros(t, Info.DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS)
        _expect_extension(t, "cl_khr_subgroups", False)
    asked = t.kernel(BOTH, "first"), t.device_id, Info.KERNEL_MAX_NUM_SUB_GROUPS, 0, None
    code = Error.SUCCESS if is_offered else Error.INVALID_OPERATION
    _refused(t, "clGetKernelSubGroupInfo", *asked, POINTER_SIZE, t.output(), None, code=code)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_consistency_prog_ctor_dtor(t: Fixture) -> None:
    """A program has no constructors or destructors, and takes no callback for its release."""
    for name in Info.PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, Info.PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        t.expect_info(_program(t), name, False)
    _refused(t, "clSetProgramReleaseCallback", _program(t), ON_OBJECT, t.callback())


@suite.test(Tag.KHRONOS, each={"fp16": "HALF", "fp64": "DOUBLE"})
def test_consistency_requirements(t: Fixture, name: str) -> None:
    """A floating-point type has its least capabilities and vector widths, or else widths of 0."""
    is_offered = t.device.has("fp16" if name == "HALF" else "fp64")
    for kind in "PREFERRED", "NATIVE":
        widths = range(1, 65) if is_offered else [0]
        t.expect_info(t.device_id, Info[f"DEVICE_{kind}_VECTOR_WIDTH_{name}"], *widths)
    if name == "DOUBLE":
        expect_doubles(t) if is_offered else _expect_zeros(t, Info.DEVICE_DOUBLE_FP_CONFIG)
    elif is_offered:
        expect_bits(t, Info.DEVICE_HALF_FP_CONFIG, IEEE, FloatFlags.ROUND_TO_ZERO)


def _from_source(t: Fixture, missing: str) -> Program:
    if t.device.has(missing):
        t.skip(f"the device has a {missing}")
    t.expect_info(t.device_id, Info.DEVICE_PROFILE, "EMBEDDED_PROFILE")
    t.expect_info(t.device_id, Info.DEVICE_COMPILER_AVAILABLE, False)
    program: Program = t.call("clCreateProgramWithSource", t.context, 1, Text(FIRST), None)
    return program


@suite.test(Tag.KHRONOS)
def test_consistency_missing_compiler(t: Fixture) -> None:
    """A device without a compiler is embedded, and says why it builds nothing."""
    program, code = _from_source(t, "compiler"), Error.COMPILER_NOT_AVAILABLE
    _refused(t, "clBuildProgram", program, 0, None, None, None, None, code=code)
    _refused(t, "clCompileProgram", program, 0, None, None, 0, None, None, None, None, code=code)


@suite.test(Tag.KHRONOS)
def test_consistency_missing_linker(t: Fixture) -> None:
    """A device without a linker has no compiler either, and links nothing."""
    inputs, also = Handles([_from_source(t, "linker")]), [Error.INVALID_OPERATION]
    with t.expect_error(Error.LINKER_NOT_AVAILABLE, "clLinkProgram", sections.OPTIONAL, also=also):
        t.call("clLinkProgram", t.context, 0, None, None, 1, inputs, None, None)
