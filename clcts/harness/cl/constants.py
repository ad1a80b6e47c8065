"""OpenCL's constants, named as in cl.h without their prefix."""

from enum import IntEnum, IntFlag


class MemFlags(IntFlag):
    NONE = 0
    READ_WRITE = 1 << 0
    WRITE_ONLY = 1 << 1
    READ_ONLY = 1 << 2
    USE_HOST_PTR = 1 << 3
    ALLOC_HOST_PTR = 1 << 4
    COPY_HOST_PTR = 1 << 5
    IMMUTABLE_EXT = 1 << 6
    HOST_WRITE_ONLY = 1 << 7
    HOST_READ_ONLY = 1 << 8
    HOST_NO_ACCESS = 1 << 9


class MapFlags(IntFlag):
    READ = 1 << 0
    WRITE = 1 << 1
    WRITE_INVALIDATE_REGION = 1 << 2


class MigrationFlags(IntFlag):
    NONE = 0
    HOST = 1 << 0
    CONTENT_UNDEFINED = 1 << 1


class MemType(IntEnum):
    BUFFER = 0x10F0
    IMAGE2D = 0x10F1
    IMAGE3D = 0x10F2
    IMAGE2D_ARRAY = 0x10F3
    IMAGE1D = 0x10F4
    IMAGE1D_ARRAY = 0x10F5
    PIPE = 0x10F7


class Execution(IntEnum):
    COMPLETE = 0
    RUNNING = 1
    SUBMITTED = 2
    QUEUED = 3


class Command(IntEnum):
    NDRANGE_KERNEL = 0x11F0
    READ_BUFFER = 0x11F3
    WRITE_BUFFER = 0x11F4
    COPY_BUFFER = 0x11F5
    READ_IMAGE = 0x11F6
    WRITE_IMAGE = 0x11F7
    COPY_IMAGE = 0x11F8
    COPY_IMAGE_TO_BUFFER = 0x11F9
    COPY_BUFFER_TO_IMAGE = 0x11FA
    MAP_BUFFER = 0x11FB
    MAP_IMAGE = 0x11FC
    UNMAP_MEM_OBJECT = 0x11FD
    MARKER = 0x11FE
    READ_BUFFER_RECT = 0x1201
    WRITE_BUFFER_RECT = 0x1202
    COPY_BUFFER_RECT = 0x1203
    USER = 0x1204
    BARRIER = 0x1205
    MIGRATE_MEM_OBJECTS = 0x1206
    FILL_BUFFER = 0x1207
    FILL_IMAGE = 0x1208


class Info(IntEnum):
    """Names for the clGet*Info calls."""

    DEVICE_MAX_PIPE_ARGS = 0x1055
    DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS = 0x1056
    DEVICE_PIPE_MAX_PACKET_SIZE = 0x1057
    DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT = 0x1069
    MEM_TYPE = 0x1100
    MEM_FLAGS = 0x1101
    MEM_SIZE = 0x1102
    MEM_HOST_PTR = 0x1103
    MEM_MAP_COUNT = 0x1104
    MEM_REFERENCE_COUNT = 0x1105
    MEM_CONTEXT = 0x1106
    MEM_ASSOCIATED_MEMOBJECT = 0x1107
    MEM_OFFSET = 0x1108
    MEM_PROPERTIES = 0x110A
    PIPE_PACKET_SIZE = 0x1120
    PIPE_MAX_PACKETS = 0x1121
    PIPE_PROPERTIES = 0x1122
    PROGRAM_BUILD_LOG = 0x1183
    KERNEL_ARG_ACCESS_QUALIFIER = 0x1197
    KERNEL_ARG_TYPE_QUALIFIER = 0x1199
    KERNEL_WORK_GROUP_SIZE = 0x11B0
    EVENT_COMMAND_QUEUE = 0x11D0
    EVENT_COMMAND_TYPE = 0x11D1
    EVENT_REFERENCE_COUNT = 0x11D2
    EVENT_COMMAND_EXECUTION_STATUS = 0x11D3
    EVENT_CONTEXT = 0x11D4
    PROFILING_COMMAND_QUEUED = 0x1280


class Value(IntEnum):
    """Other constants that calls take or queries give."""

    QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1
    KERNEL_ARG_TYPE_PIPE = 1 << 3
    DEVICE_PARTITION_EQUALLY = 0x1086
    DEVICE_PARTITION_BY_AFFINITY_DOMAIN = 0x1088
    QUEUE_PROPERTIES = 0x1093
    RGBA = 0x10B5
    UNSIGNED_INT32 = 0x10DC
    KERNEL_ARG_ACCESS_READ_ONLY = 0x11A0
    KERNEL_ARG_ACCESS_WRITE_ONLY = 0x11A1
    BUFFER_CREATE_TYPE_REGION = 0x1220


class Error(IntEnum):
    SUCCESS = 0
    DEVICE_NOT_FOUND = -1
    DEVICE_NOT_AVAILABLE = -2
    COMPILER_NOT_AVAILABLE = -3
    MEM_OBJECT_ALLOCATION_FAILURE = -4
    OUT_OF_RESOURCES = -5
    OUT_OF_HOST_MEMORY = -6
    PROFILING_INFO_NOT_AVAILABLE = -7
    MEM_COPY_OVERLAP = -8
    IMAGE_FORMAT_MISMATCH = -9
    IMAGE_FORMAT_NOT_SUPPORTED = -10
    BUILD_PROGRAM_FAILURE = -11
    MAP_FAILURE = -12
    MISALIGNED_SUB_BUFFER_OFFSET = -13
    EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST = -14
    COMPILE_PROGRAM_FAILURE = -15
    LINKER_NOT_AVAILABLE = -16
    LINK_PROGRAM_FAILURE = -17
    DEVICE_PARTITION_FAILED = -18
    KERNEL_ARG_INFO_NOT_AVAILABLE = -19
    INVALID_VALUE = -30
    INVALID_DEVICE_TYPE = -31
    INVALID_PLATFORM = -32
    INVALID_DEVICE = -33
    INVALID_CONTEXT = -34
    INVALID_QUEUE_PROPERTIES = -35
    INVALID_COMMAND_QUEUE = -36
    INVALID_HOST_PTR = -37
    INVALID_MEM_OBJECT = -38
    INVALID_IMAGE_FORMAT_DESCRIPTOR = -39
    INVALID_IMAGE_SIZE = -40
    INVALID_SAMPLER = -41
    INVALID_BINARY = -42
    INVALID_BUILD_OPTIONS = -43
    INVALID_PROGRAM = -44
    INVALID_PROGRAM_EXECUTABLE = -45
    INVALID_KERNEL_NAME = -46
    INVALID_KERNEL_DEFINITION = -47
    INVALID_KERNEL = -48
    INVALID_ARG_INDEX = -49
    INVALID_ARG_VALUE = -50
    INVALID_ARG_SIZE = -51
    INVALID_KERNEL_ARGS = -52
    INVALID_WORK_DIMENSION = -53
    INVALID_WORK_GROUP_SIZE = -54
    INVALID_WORK_ITEM_SIZE = -55
    INVALID_GLOBAL_OFFSET = -56
    INVALID_EVENT_WAIT_LIST = -57
    INVALID_EVENT = -58
    INVALID_OPERATION = -59
    INVALID_GL_OBJECT = -60
    INVALID_BUFFER_SIZE = -61
    INVALID_MIP_LEVEL = -62
    INVALID_GLOBAL_WORK_SIZE = -63
    INVALID_PROPERTY = -64
    INVALID_IMAGE_DESCRIPTOR = -65
    INVALID_COMPILER_OPTIONS = -66
    INVALID_LINKER_OPTIONS = -67
    INVALID_DEVICE_PARTITION_COUNT = -68
    INVALID_PIPE_SIZE = -69
    INVALID_DEVICE_QUEUE = -70
    INVALID_SPEC_ID = -71
    MAX_SIZE_RESTRICTION_EXCEEDED = -72


_PREFIXES: dict[type, str] = {
    MemFlags: "CL_MEM_",
    MapFlags: "CL_MAP_",
    MigrationFlags: "CL_MIGRATE_MEM_OBJECT_",
    MemType: "CL_MEM_OBJECT_",
    Command: "CL_COMMAND_",
}


def c_name(value: int) -> str:
    """A number as C would spell it: by name if it is one of the constants above."""
    prefix = _PREFIXES.get(type(value), "CL_")
    if isinstance(value, IntFlag):
        known = [flag for flag in type(value) if flag and flag in value]
        rest = int(value) - sum(map(int, known))
        names = [f"{prefix}{flag.name}" for flag in known] + ([hex(rest)] if rest else [])
        return " | ".join(names) or "0"
    if isinstance(value, IntEnum):
        return prefix + value.name
    return str(value) if value < 1 << 32 else hex(value)


def name_like(value: int, sample: int) -> str:
    """Names `value` as a constant of the same kind as `sample`, if there is one."""
    try:
        return c_name(type(sample)(value))
    except ValueError:
        return str(value)


def error_name(code: int) -> str:
    name = name_like(code, Error.SUCCESS)
    return f"{name} ({code})" if name.startswith("CL_") else f"error {code}"
