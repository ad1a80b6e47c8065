"""Lists the devices of the drivers that this process's loader was told to load."""

from __future__ import annotations

import ctypes
import re
import struct
import sys
from dataclasses import dataclass
from typing import Any

from .api import Api
from .constants import c_name
from .device import DeviceInfo
from .enums import DeviceType, Error, ExecutionFlags, FloatFlags, Info, QueueFlags, SvmFlags, Value
from .outcomes import DriverError

ALL_DEVICES = 0xFFFFFFFF
_PIPE_STORAGE = 60
_COMMAND_BUFFER = "cl_khr_command_buffer"
# The query that says whether a device has each feature.
_DECIDING = {
    "pipes": "PIPE_SUPPORT",
    "images": "IMAGE_SUPPORT",
    "images_3d": "IMAGE_SUPPORT",
    "out_of_order": "QUEUE_PROPERTIES",
    "compiler": "COMPILER_AVAILABLE",
    "linker": "LINKER_AVAILABLE",
    "spirv": "IL_VERSION",
    "svm": "SVM_CAPABILITIES",
    "native_kernels": "EXECUTION_CAPABILITIES",
    "device_queues": "DEVICE_ENQUEUE_CAPABILITIES",
    "default_queue": "DEVICE_ENQUEUE_CAPABILITIES",
    "non_uniform": "NON_UNIFORM_WORK_GROUP_SUPPORT",
    "sub_group_queries": "MAX_NUM_SUB_GROUPS",
    "host_timer": "HOST_TIMER_RESOLUTION",
    "opencl_": "VERSION",
    **dict.fromkeys(("__opencl_c_", "generic", "program_", "collectives"), "OPENCL_C_FEATURES"),
    **dict.fromkeys(("enqueue", "order_", "scope_"), "OPENCL_C_FEATURES"),
    **dict.fromkeys(("cl_", "fp16", "fp64", "subgroups", "atomics_", "address_"), "EXTENSIONS"),
}
# What OpenCL C 2.0 has, and 3.0 has with a feature macro.
IN_THE_LANGUAGE = {
    "generic": "generic_address_space",
    "program_variables": "program_scope_global_variables",
    "collectives": "work_group_collective_functions",
    "enqueue": "device_enqueue",
    "order_acq_rel": "atomic_order_acq_rel",
    "order_seq_cst": "atomic_order_seq_cst",
    "scope_device": "atomic_scope_device",
    "scope_all_devices": "atomic_scope_all_devices",
}
_KINDS = {4: "gpu", 8: "accelerator", 2: "cpu", 16: "custom"}


@dataclass(frozen=True)
class Found:
    handle: int
    platform: int
    platform_index: int
    info: DeviceInfo


def _handles(api: Api, call: str, none: Error, *arguments: object) -> list[int]:
    """`none` is the error that means an empty list."""
    count = ctypes.c_uint32()
    status = api.function(call)(*arguments, 0, None, ctypes.byref(count))
    if status == none or not (status or count.value):
        return []
    handles = (ctypes.c_void_p * count.value)()
    if status := status or api.function(call)(*arguments, count.value, handles, None):
        raise DriverError(call, status)
    return list(handles)


def list_devices(api: Api) -> tuple[list[Found], int]:
    """Every device, and the number of platforms."""
    platforms = _handles(api, "clGetPlatformIDs", Error.PLATFORM_NOT_FOUND_KHR)
    found = []
    for index, platform in enumerate(platforms):
        owner = Answers(api, platform, "PLATFORM")
        default = (ctypes.c_void_p * 1)()  # some drivers have none
        api.function("clGetDeviceIDs")(platform, DeviceType.DEFAULT, 1, default, None)
        for device in _handles(
            api, "clGetDeviceIDs", Error.DEVICE_NOT_FOUND, platform, ALL_DEVICES
        ):
            info = _describe(Answers(api, device, "DEVICE"), owner, device == default[0])
            found.append(Found(device, platform, index, info))
    return found, len(platforms)


class Answers:
    """Queries of a device or a platform. One that fails has an empty answer, and is in
    `refused`."""

    def __init__(self, api: Api, subject: int, kind: str) -> None:
        self._call = f"clGet{kind.title()}Info"
        self._query = api.function(self._call)
        self._subject = subject
        self._kind = kind
        self.refused: dict[str, str] = {}

    def raw(self, name: str) -> bytes:
        query = Info[name if name == "DRIVER_VERSION" else f"{self._kind}_{name}"]
        size = ctypes.c_size_t()
        status = self._query(self._subject, query, 0, None, ctypes.byref(size))
        value = ctypes.create_string_buffer(0 if status else size.value)
        if len(value):
            status = self._query(self._subject, query, len(value), value, None)
        if status:
            self.refused[name] = DriverError(f"{self._call}({c_name(query)})", status).message
        return b"" if status else value.raw

    def text(self, name: str) -> str:
        return self.raw(name).split(b"\0")[0].decode(errors="backslashreplace").strip()

    def number(self, name: str, otherwise: int = 0) -> int:
        """`otherwise` is the least that the specification allows, so that other tests can run."""
        return int.from_bytes(self.raw(name), sys.byteorder) or otherwise

    def items(self, name: str, form: str) -> list[tuple[Any, ...]]:
        value, size = self.raw(name), struct.calcsize(form)
        return list(struct.iter_unpack(form, value[: len(value) // size * size]))

    def named_versions(self, name: str) -> list[tuple[int, str]]:
        pairs = self.items(name, "I64s")
        return [(n, text.split(b"\0")[0].decode(errors="replace")) for n, text in pairs]


def _version(text: str) -> list[int]:
    found = re.search(r"(\d+)\.(\d+)", text)
    return [int(found[1]), int(found[2])] if found else [1, 0]


def _byte_order(is_little: bytes) -> str:
    """The host's if the driver would not say, so that the tests can tell of that."""
    if not is_little:
        return sys.byteorder
    return "little" if any(is_little) else "big"


def _describe(ask: Answers, owner: Answers, is_default: bool) -> DeviceInfo:
    level = _version(ask.text("VERSION"))
    c_version = ask.text("OPENCL_C_VERSION") if level >= [1, 1] else "OpenCL C 1.0"
    language = _version(c_version)
    if level >= [3, 0]:
        versions = ask.named_versions("OPENCL_C_ALL_VERSIONS")
        language = max([language] + [[n >> 22, n >> 12 & 0x3FF] for n, _ in versions])
    features = _features(ask, level, owner.text("EXTENSIONS").split())
    revisions = (
        _revisions(ask) if level >= [3, 0] or "cl_khr_extended_versioning" in features else {}
    )
    if records := _COMMAND_BUFFER in features:
        features |= _recordable(ask, revisions.get(_COMMAND_BUFFER, [1]), features)
    if language >= [2, 0]:
        features |= {"opencl_c_2"} | {
            name
            for name, macro in IN_THE_LANGUAGE.items()
            if language < [3, 0] or f"__opencl_c_{macro}" in features
        }
    if level >= [2, 1] and (level < [3, 0] or owner.number("HOST_TIMER_RESOLUTION")):
        features.add("host_timer")
    refused = owner.refused | ask.refused
    ways = [way for (way,) in ask.items("PARTITION_PROPERTIES", "n")] if level >= [1, 2] else []
    widest = [size for (size,) in ask.items("MAX_WORK_ITEM_SIZES", "N")] or [1]
    kind = next((name for bit, name in _KINDS.items() if ask.number("TYPE") & bit), "custom")

    def pipe_limit(name: str) -> int:
        return ask.number(name) if "pipes" in features else 0

    return DeviceInfo(
        platform=owner.text("NAME"),
        name=ask.text("NAME"),
        vendor=ask.text("VENDOR"),
        kind=kind,
        version=ask.text("VERSION"),
        driver_version=ask.text("DRIVER_VERSION"),
        c_version=c_version,
        is_default=is_default,
        level=level,
        language="CL{}.{}".format(*language),
        features=sorted(features),
        address_bits=ask.number("ADDRESS_BITS", 64),
        compute_units=ask.number("MAX_COMPUTE_UNITS", 1),
        global_memory=ask.number("GLOBAL_MEM_SIZE", 128 << 20),
        max_allocation=ask.number("MAX_MEM_ALLOC_SIZE", 1 << 20),
        max_constant_size=ask.number("MAX_CONSTANT_BUFFER_SIZE", 1024),
        alignment=max(ask.number("MEM_BASE_ADDR_ALIGN", 4096 * 8) // 8, 1),
        max_group_size=max(min(ask.number("MAX_WORK_GROUP_SIZE"), widest[0]), 1),
        shares_host_memory=kind == "cpu" or bool(ask.number("HOST_UNIFIED_MEMORY")),
        max_sub_devices=ask.number("PARTITION_MAX_SUB_DEVICES") if any(ways) else 0,
        splits_equally=Value.DEVICE_PARTITION_EQUALLY in ways,
        affinity_domains=ask.number("PARTITION_AFFINITY_DOMAIN")
        if Value.DEVICE_PARTITION_BY_AFFINITY_DOMAIN in ways
        else 0,
        max_pipe_args=pipe_limit("MAX_PIPE_ARGS"),
        max_pipe_reservations=pipe_limit("PIPE_MAX_ACTIVE_RESERVATIONS"),
        max_packet_size=pipe_limit("PIPE_MAX_PACKET_SIZE"),
        unanswered={k: refused[query] for k, query in _DECIDING.items() if query in refused},
        byte_order=_byte_order(ask.raw("ENDIAN_LITTLE")),
        revisions=revisions,
        recording_flags=(records and ask.number("COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR"))
        or 0,
    )


def _revisions(ask: Answers) -> dict[str, list[int]]:
    listed = ask.named_versions("EXTENSIONS_WITH_VERSION")
    return {name: [n >> 22, n >> 12 & 0x3FF, n & 0xFFF] for n, name in listed}


def _recordable(ask: Answers, revision: list[int], features: set[str]) -> set[str]:
    """Before 0.9.6 a fourth capability told of out-of-order queues."""
    able = ask.number("COMMAND_BUFFER_CAPABILITIES_KHR")
    any_order = able & 8
    if revision >= [0, 9, 6]:
        supported = ask.number("COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR")
        any_order = supported & QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE
    offered = {
        "recorded_printf": able & 1,
        "recorded_enqueue": able & 2,
        "simultaneous_use": able & 4,
        "recorded_out_of_order": any_order and "out_of_order" in features,
        "recorded_svm": revision >= [0, 9, 4] and "svm" in features,
    }
    return {name for name, present in offered.items() if present}


def _features(ask: Answers, level: list[int], of_platform: list[str]) -> set[str]:
    """An extension of the platform is one of each of its devices."""
    names = {*ask.text("EXTENSIONS").split(), *of_platform}
    if level >= [3, 0]:
        names |= {name for _, name in ask.named_versions("OPENCL_C_FEATURES")}
    has_il = level >= [2, 1] or "cl_khr_il_program" in names
    spirv = re.findall(r"SPIR-V_(\d+\.\d+)", ask.text("IL_VERSION")) if has_il else []
    names |= {f"spirv_{version.replace('.', '_')}" for version in spirv}
    storage = level == [2, 2]
    if spirv and (level >= [3, 1] or "cl_khr_spirv_queries" in names):
        storage = (_PIPE_STORAGE,) in ask.items("SPIRV_CAPABILITIES", "I")
    embedded, images = "EMBEDDED" in ask.text("PROFILE"), ask.number("IMAGE_SUPPORT")
    single = FloatFlags(ask.number("SINGLE_FP_CONFIG") & 0xFF)
    half = FloatFlags(ask.number("HALF_FP_CONFIG") & 0xFF if "cl_khr_fp16" in names else 0)
    svm = ask.number("SVM_CAPABILITIES") if level >= [2, 0] else 0

    def optional(query: str, before: int) -> int:
        """OpenCL 3.0 asks about what 2.x requires."""
        if level >= [3, 0]:
            return ask.number(query)
        return before if level >= [2, 0] else 0

    enqueue = optional("DEVICE_ENQUEUE_CAPABILITIES", 3 if level >= [2, 1] else 1)
    wide_atomics = names >= {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}
    offered = {
        "atomics_64": wide_atomics,
        "address_atomics": wide_atomics or ask.number("ADDRESS_BITS") == 32,
        "embedded": embedded,
        "pipes": optional("PIPE_SUPPORT", 1),
        "images": images,
        "images_3d": images and (not embedded or ask.number("IMAGE3D_MAX_WIDTH")),
        "fp32_denormals": FloatFlags.DENORM in single,
        "fp16_denormals": FloatFlags.DENORM in half,
        "fp32_nearest": FloatFlags.ROUND_TO_NEAREST in single or not embedded,
        "fp16_nearest": FloatFlags.ROUND_TO_NEAREST in half,
        "fp32_infinities": FloatFlags.INF_NAN in single or not embedded,
        "fp16_infinities": FloatFlags.INF_NAN in half,
        "fp32_exact_division": FloatFlags.CORRECTLY_ROUNDED_DIVIDE_SQRT in single,
        "linker": level >= [1, 2] and ask.number("LINKER_AVAILABLE"),
        "svm": svm,
        "svm_fine_buffers": svm & SvmFlags.FINE_GRAIN_BUFFER,
        "svm_fine_system": svm & SvmFlags.FINE_GRAIN_SYSTEM,
        "svm_atomics": svm & SvmFlags.ATOMICS,
        "native_kernels": ask.number("EXECUTION_CAPABILITIES") & ExecutionFlags.NATIVE_KERNEL,
        "device_queues": enqueue & 1,
        "default_queue": enqueue & 2,
        "non_uniform": optional("NON_UNIFORM_WORK_GROUP_SUPPORT", 1),
        "images_read_write": images and optional("MAX_READ_WRITE_IMAGE_ARGS", 1),
        "sub_group_queries": level >= [2, 1] and optional("MAX_NUM_SUB_GROUPS", 1),
        "fp16": "cl_khr_fp16" in names,
        "fp64": "cl_khr_fp64" in names,
        "int64": not embedded or "cles_khr_int64" in names,
        "subgroups": names & {"cl_khr_subgroups", "__opencl_c_subgroups"},
        "out_of_order": ask.number("QUEUE_PROPERTIES") & QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE,
        "compiler": ask.number("COMPILER_AVAILABLE"),
        "spirv": spirv,
        "pipe_storage": storage and any(_version(version) >= [1, 1] for version in spirv),
    }
    return names | {name for name, present in offered.items() if present}
