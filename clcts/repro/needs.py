"""What a C file asks of a device. Without that it exits 2, and accuses no driver."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from clcts.harness.cl.describe import IN_THE_LANGUAGE
from clcts.harness.cl.device import REVISION, DeviceInfo

_VERSION = "version_in(CL_DEVICE_VERSION)"


def _listed(name: str) -> str:
    query = "OPENCL_C_FEATURES" if name.startswith("__") else "EXTENSIONS"
    return f'is_listed(CL_DEVICE_{query}, "{name}")'


def _optional(condition: str) -> str:
    """OpenCL 3.0 asks about what 2.x requires."""
    return f"{_VERSION} / 10 == 2 || {condition}"


def _has(query: str, bit: str = "") -> str:
    return f"device_number(CL_DEVICE_{query})" + (f" & {bit}" if bit else "")


# Each feature of `FEATURES` as a condition in C, but for those that the language settles.
_CONDITIONS = {
    "pipes": _optional(_has("PIPE_SUPPORT")),
    "images": _has("IMAGE_SUPPORT"),
    "images_3d": _has("IMAGE3D_MAX_WIDTH"),
    "embedded": 'is_listed(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE")',
    "fp16": _listed("cl_khr_fp16"),
    "fp64": _listed("cl_khr_fp64"),
    "int64": f'is_listed(CL_DEVICE_PROFILE, "FULL_PROFILE") || {_listed("cles_khr_int64")}',
    "subgroups": f"{_listed('cl_khr_subgroups')} || {_listed('__opencl_c_subgroups')}",
    "out_of_order": _has("QUEUE_ON_HOST_PROPERTIES", "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"),
    "compiler": _has("COMPILER_AVAILABLE"),
    "linker": _has("LINKER_AVAILABLE"),
    "svm": _has("SVM_CAPABILITIES"),
    "svm_fine_buffers": _has("SVM_CAPABILITIES", "CL_DEVICE_SVM_FINE_GRAIN_BUFFER"),
    "svm_fine_system": _has("SVM_CAPABILITIES", "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM"),
    "svm_atomics": _has("SVM_CAPABILITIES", "CL_DEVICE_SVM_ATOMICS"),
    "native_kernels": _has("EXECUTION_CAPABILITIES", "CL_EXEC_NATIVE_KERNEL"),
    "device_queues": _has("MAX_ON_DEVICE_QUEUES"),
    "default_queue": _optional(
        _has("DEVICE_ENQUEUE_CAPABILITIES", "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT")
    ),
    "non_uniform": _optional(_has("NON_UNIFORM_WORK_GROUP_SUPPORT")),
    "images_read_write": _has("MAX_READ_WRITE_IMAGE_ARGS"),
    "sub_group_queries": _has("MAX_NUM_SUB_GROUPS"),
    "host_timer": "clGetHostTimer(device, &(cl_ulong){0}) != CL_INVALID_OPERATION",
    "fp32_denormals": _has("SINGLE_FP_CONFIG", "CL_FP_DENORM"),
    "fp32_nearest": _has("SINGLE_FP_CONFIG", "CL_FP_ROUND_TO_NEAREST"),
    "fp32_infinities": _has("SINGLE_FP_CONFIG", "CL_FP_INF_NAN"),
    "fp32_exact_division": _has("SINGLE_FP_CONFIG", "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"),
    # cl.h lacks CL_DEVICE_HALF_FP_CONFIG.
    "fp16_denormals": "device_number(0x1033) & CL_FP_DENORM",
    "fp16_nearest": "device_number(0x1033) & CL_FP_ROUND_TO_NEAREST",
    "fp16_infinities": "device_number(0x1033) & CL_FP_INF_NAN",
    "atomics_64": _listed("cl_khr_int64_extended_atomics"),
    "address_atomics": f"{_has('ADDRESS_BITS')} == 32 || {_listed('cl_khr_int64_base_atomics')}",
    "spirv": _has("IL_VERSION"),
    # cl.h lacks the queries of command buffers.
    "recorded_printf": "device_number(0x12A9) & 1",
    "recorded_enqueue": "device_number(0x12A9) & 2",
    "simultaneous_use": "device_number(0x12A9) & 4",
    "recorded_out_of_order": "device_number(0x12A9) & 8 || device_number(0x129A) & 1",
    "recorded_svm": 'revision_of("cl_khr_command_buffer") >= CL_MAKE_VERSION(0, 9, 4)',
    "pipe_storage": f"{_VERSION} == 22",
    "opencl_c_2": f"{_VERSION} >= 20",
    **{name: _optional(_listed(f"__opencl_c_{x}")) for name, x in IN_THE_LANGUAGE.items()},
}
# OpenCL C 1.2 cannot use these.
_LATER_LANGUAGE = {"opencl_c_2", "pipes", "subgroups", "non_uniform", "images_read_write"}
# Hardly any device lacks these, and a file should be short.
_TAKEN_FOR_GRANTED = {"compiler", "source", "opencl_1_1", "opencl_1_2"}


@dataclass(frozen=True)
class Noting(DeviceInfo):
    """Tells `note` of each feature that a case needs."""

    note: Callable[[str], None] = field(default=print, compare=False)

    def need(self, features: Iterable[str]) -> None:
        super().need(features := list(features))
        for feature in features:
            self.note(feature)


def older_languages(newest: str, needs: Collection[str]) -> list[str]:
    """Those that may do for a case with these needs, the oldest first. Few devices have 2.0."""
    later = {*_LATER_LANGUAGE, *IN_THE_LANGUAGE}
    is_plain = not any(x in later or x.startswith("__opencl_c_") for x in needs)
    return [x for x in (["CL1.2", "CL3.0"] if is_plain else ["CL3.0"]) if x < newest]


def condition_of(feature: str) -> str:
    if feature.startswith("no "):
        return f"!({condition_of(feature.removeprefix('no '))})"
    if revision := REVISION.fullmatch(feature):
        return 'revision_of("{}") >= CL_MAKE_VERSION({}, {}, {})'.format(*revision.groups())
    if version := re.fullmatch(r"opencl_(\d)_(\d)", feature):
        return f"{_VERSION} >= {version[1]}{version[2]}"
    if version := re.fullmatch(r"spirv_(\d)_(\d)", feature):
        return f'is_listed(CL_DEVICE_IL_VERSION, "SPIR-V_{version[1]}.{version[2]}")'
    return _CONDITIONS.get(feature) or _listed(feature)


def requirements(needs: Iterable[str], text: str, offered: Collection[str]) -> list[str]:
    """Statements for the features that a case noted, and for the languages and the extensions that
    its `text` uses. A case may also name an extension to see that it is not `offered`."""
    enabled = re.findall(r"#pragma OPENCL EXTENSION (\w+) : enable", text)
    features = {*needs, *(x for x in enabled if x in offered)} - _TAKEN_FOR_GRANTED
    conditions = {condition_of(feature): feature for feature in sorted(features)}
    for major, minor in sorted(set(re.findall(r"BUILD\(.*-cl-std=CL([23])\.(\d)", text))):
        conditions[f"has_language({major}, {minor})"] = f"OpenCL C {major}.{minor}"
    return [f'need("{name}", {condition});' for condition, name in conditions.items()]
