"""Lists the devices of the drivers that this process's loader was told to load."""

from __future__ import annotations

import ctypes
import re
import struct
from dataclasses import dataclass
from typing import Any

from .api import Api
from .device import DeviceInfo
from .outcomes import DriverError

_SPIRV_CAPABILITIES = 0x12BB
_PIPE_STORAGE = 60
_KINDS = {4: "gpu", 8: "accelerator", 2: "cpu", 16: "custom"}


@dataclass(frozen=True)
class Found:
    handle: int
    platform_index: int
    info: DeviceInfo


def list_devices(api: Api) -> tuple[list[Found], int]:
    """Every device, and the number of platforms."""
    import pyopencl as cl

    try:
        platforms = cl.get_platforms()
    except cl.Error as error:
        if "PLATFORM_NOT_FOUND" in str(error):
            return [], 0
        raise
    found = []
    for index, platform in enumerate(platforms):
        default = _default_device(api, platform.int_ptr)
        for device in platform.get_devices():
            answers = _Answers(api, device.int_ptr, cl.device_info)
            info = _describe(answers, platform.name, device.int_ptr == default)
            found.append(Found(device.int_ptr, index, info))
    return found, len(platforms)


def _default_device(api: Api, platform: int) -> int | None:
    """Some drivers have none."""
    device = (ctypes.c_void_p * 1)()
    status = api.function("clGetDeviceIDs")(platform, 1, 1, device, None)
    return None if status else device[0]


class _Answers:
    """Raw device queries: pyopencl raises on a name that is not UTF-8."""

    def __init__(self, api: Api, device: int, names: Any) -> None:
        self._query = api.function("clGetDeviceInfo")
        self._device = device
        self._names = names

    def raw(self, name: str | int) -> bytes:
        number = getattr(self._names, name) if isinstance(name, str) else name
        size = ctypes.c_size_t()
        status = self._query(self._device, number, 0, None, ctypes.byref(size))
        value = ctypes.create_string_buffer(size.value)
        if not status and size.value:
            status = self._query(self._device, number, size.value, value, None)
        if status:
            raise DriverError(f"clGetDeviceInfo(CL_DEVICE_{name})", status)
        return value.raw

    def text(self, name: str) -> str:
        return self.raw(name).split(b"\0")[0].decode(errors="backslashreplace").strip()

    def number(self, name: str) -> int:
        value = self.raw(name)
        return int(struct.unpack("I" if len(value) == 4 else "Q", value)[0])

    def named_versions(self, name: str) -> list[tuple[int, str]]:
        pairs = struct.iter_unpack("I64s", self.raw(name))
        return [(n, text.split(b"\0")[0].decode(errors="replace")) for n, text in pairs]


def _version(text: str) -> list[int]:
    found = re.search(r"(\d+)\.(\d+)", text)
    return [int(found[1]), int(found[2])] if found else [1, 0]


def _describe(ask: _Answers, platform: str, is_default: bool) -> DeviceInfo:
    level = _version(ask.text("VERSION"))
    c_version = ask.text("OPENCL_C_VERSION") if level >= [1, 1] else "OpenCL C 1.0"
    language = _version(c_version)
    if level >= [3, 0]:
        versions = ask.named_versions("OPENCL_C_ALL_VERSIONS")
        language = max([language] + [[n >> 22, n >> 12 & 0x3FF] for n, _ in versions])
    features = _features(ask, level)
    partitions = ask.raw("PARTITION_PROPERTIES") if level >= [1, 2] else b""
    ways = [way for (way,) in struct.iter_unpack("n", partitions)]
    kind = next((name for bit, name in _KINDS.items() if ask.number("TYPE") & bit), "custom")

    def pipe_limit(name: str) -> int:
        return ask.number(name) if "pipes" in features else 0

    return DeviceInfo(
        platform=platform,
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
        address_bits=ask.number("ADDRESS_BITS"),
        compute_units=ask.number("MAX_COMPUTE_UNITS"),
        global_memory=ask.number("GLOBAL_MEM_SIZE"),
        max_allocation=ask.number("MAX_MEM_ALLOC_SIZE"),
        max_constant_size=ask.number("MAX_CONSTANT_BUFFER_SIZE"),
        alignment=max(ask.number("MEM_BASE_ADDR_ALIGN") // 8, 1),
        max_group_size=min(
            ask.number("MAX_WORK_GROUP_SIZE"),
            struct.unpack_from("N", ask.raw("MAX_WORK_ITEM_SIZES"))[0],
        ),
        shares_host_memory=kind == "cpu",
        max_sub_devices=ask.number("PARTITION_MAX_SUB_DEVICES") if any(ways) else 0,
        splits_equally=0x1086 in ways,
        affinity_domains=ask.number("PARTITION_AFFINITY_DOMAIN") if 0x1088 in ways else 0,
        max_pipe_args=pipe_limit("MAX_PIPE_ARGS"),
        max_pipe_reservations=pipe_limit("PIPE_MAX_ACTIVE_RESERVATIONS"),
        max_packet_size=pipe_limit("PIPE_MAX_PACKET_SIZE"),
    )


def _features(ask: _Answers, level: list[int]) -> set[str]:
    names = set(ask.text("EXTENSIONS").split())
    if level >= [3, 0]:
        names |= {name for _, name in ask.named_versions("OPENCL_C_FEATURES")}
    spirv = re.findall(r"SPIR-V_(\d+\.\d+)", ask.text("IL_VERSION")) if level >= [2, 1] else []
    storage = level == [2, 2]
    if spirv and (level >= [3, 1] or "cl_khr_spirv_queries" in names):
        storage = (_PIPE_STORAGE,) in struct.iter_unpack("I", ask.raw(_SPIRV_CAPABILITIES))
    offered = {
        "pipes": ask.number("PIPE_SUPPORT") if level >= [3, 0] else level >= [2, 0],
        "images": ask.number("IMAGE_SUPPORT"),
        "fp16": "cl_khr_fp16" in names,
        "fp64": "cl_khr_fp64" in names,
        "int64": "EMBEDDED" not in ask.text("PROFILE") or "cles_khr_int64" in names,
        "subgroups": names & {"cl_khr_subgroups", "__opencl_c_subgroups"},
        "out_of_order": ask.number("QUEUE_PROPERTIES") & 1,
        "compiler": ask.number("COMPILER_AVAILABLE"),
        "spirv": spirv,
        "pipe_storage": storage and any(_version(version) >= [1, 1] for version in spirv),
    }
    return names | {name for name, present in offered.items() if present}
