"""What a device says of itself, as plain data, and the features that tests can ask for."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field

from .outcomes import BadReturn, Skip

# The features that are not an extension's name, with what to say when one is absent.
FEATURES = {
    "pipes": "the device does not support pipes",
    "images": "the device does not support images",
    "images_3d": "the device does not support 3D images",
    "embedded": "the device has the full profile",
    "fp16": "the device lacks cl_khr_fp16",
    "fp64": "the device lacks cl_khr_fp64",
    "int64": "the device has the embedded profile and lacks cles_khr_int64",
    "subgroups": "the device offers neither cl_khr_subgroups nor __opencl_c_subgroups",
    "out_of_order": "the device has no out-of-order queues",
    "compiler": "the device has no online compiler",
    "linker": "the device has no linker",
    "svm": "the device has no shared virtual memory",
    "svm_fine_buffers": "the device has no fine-grained SVM buffers",
    "svm_fine_system": "the device cannot share all of the host's memory",
    "svm_atomics": "the device has no SVM atomics",
    "native_kernels": "the device cannot run native kernels",
    "device_queues": "the device has no on-device queues",
    "default_queue": "the device's default on-device queue cannot be replaced",
    "non_uniform": "the device has no non-uniform work-groups",
    "images_read_write": "no kernel of the device can both read and write one image",
    "sub_group_queries": "the device is older than OpenCL 2.1, or has no sub-groups",
    "host_timer": "the platform does not synchronise device and host timers",
    "fp32_denormals": "the device may flush float denormals",
    "fp16_denormals": "the device may flush half denormals",
    "fp32_nearest": "the device rounds float results toward zero",
    "fp16_nearest": "the device rounds half results toward zero",
    "fp32_infinities": "the device has no float infinities or NaNs",
    "fp16_infinities": "the device has no half infinities or NaNs",
    "fp32_exact_division": "the device cannot round float division and sqrt correctly",
    "opencl_c_2": "the device has no OpenCL C later than 1.2",
    "generic": "the device has no generic address space",
    "program_variables": "the device has no program-scope global variables",
    "collectives": "the device has no work-group collective functions",
    "enqueue": "the device's kernels cannot enqueue others",
    "order_acq_rel": "the device's atomics have no acquire or release order",
    "order_seq_cst": "the device's atomics are not sequentially consistent",
    "scope_device": "the device's atomics have no device scope",
    "scope_all_devices": "the device's atomics have no scope of all devices",
    "atomics_64": "the device lacks the 64-bit atomic extensions",
    "address_atomics": "the device has no atomics as wide as an address",
    "spirv": "the device does not accept SPIR-V",
    "source": "it is about the driver's own compiler, and this run compiles offline",
    "recorded_printf": "the device cannot record a kernel that prints",
    "recorded_enqueue": "the device cannot record a kernel that enqueues",
    "recorded_svm": "the device's command buffers have no commands for shared memory",
    "recorded_out_of_order": "the device's command buffers take no out-of-order queue",
    "simultaneous_use": "the device's command buffers have no simultaneous use",
    "pipe_storage": "the device does not declare the SPIR-V capability PipeStorage",
}
# What a worker adds to the features in a run that compiles offline.
OFFLINE = "offline"
_SPIRV = re.compile(r"spirv_(\d+)_(\d+)")
_VERSION = re.compile(r"opencl_(\d+)_(\d+)")
REVISION = re.compile(r"(cl_\w+)@(\d+)\.(\d+)\.(\d+)")
_EXTENSION = re.compile(r"(cl_|cles_|__opencl_c_)\w+")


def is_feature(name: str) -> bool:
    """True for a name above, a least version such as `opencl_3_0`, a listed one such as
    `spirv_1_4`, or an extension's name, perhaps with a least revision as in `cl_khr_x@0.9.4`."""
    patterns = _VERSION, _SPIRV, _EXTENSION, REVISION
    return name in FEATURES or any(x.fullmatch(name) for x in patterns)


@dataclass(frozen=True)
class DeviceInfo:
    """A device's identity and limits. Sizes and alignments are in bytes.

    `unanswered` has the error of each query that should have told of a feature, by how the names of
    those features start. `revisions` has each extension's, if the device tells them.
    `recording_flags` are the properties that a queue needs for command buffers.
    """

    platform: str
    name: str
    vendor: str
    kind: str
    version: str
    driver_version: str
    c_version: str
    is_default: bool
    level: list[int]
    language: str
    features: list[str]
    address_bits: int
    compute_units: int
    global_memory: int
    max_allocation: int
    max_constant_size: int
    alignment: int
    max_group_size: int
    shares_host_memory: bool
    max_sub_devices: int
    splits_equally: bool
    affinity_domains: int
    max_pipe_args: int
    max_pipe_reservations: int
    max_packet_size: int
    unanswered: dict[str, str] = field(default_factory=dict)
    byte_order: str = sys.byteorder
    revisions: dict[str, list[int]] = field(default_factory=dict)
    recording_flags: int = 0

    @property
    def spirv_versions(self) -> list[str]:
        """The oldest first."""
        return sorted(f"{x[1]}.{x[2]}" for x in map(_SPIRV.fullmatch, self.features) if x)

    def has(self, feature: str) -> bool:
        if version := _VERSION.fullmatch(feature):
            return self.level >= [int(version[1]), int(version[2])]
        if revision := REVISION.fullmatch(feature):
            name, *numbers = revision.groups()
            return name in self.features and self.revisions.get(name, []) >= [*map(int, numbers)]
        return OFFLINE not in self.features if feature == "source" else feature in self.features

    def need(self, features: Iterable[str]) -> None:
        """Skips the case unless the device has them all. Fails it if the driver would not say."""
        if lacking := [feature for feature in features if not self.has(feature)]:
            for start, error in self.unanswered.items():
                if any(feature.startswith(start) for feature in lacking):
                    raise BadReturn("clGetDeviceInfo", "no_answer", error)
            raise Skip(self.lacks(lacking), lacking)

    def lacks(self, features: Iterable[str]) -> str:
        """Why the device cannot run something that needs these; empty if it can."""
        for feature in features:
            if self.has(feature):
                continue
            if version := _VERSION.fullmatch(feature):
                return f"the device is older than OpenCL {version[1]}.{version[2]}"
            if version := _SPIRV.fullmatch(feature):
                return f"the device does not list SPIR-V {version[1]}.{version[2]}"
            name, _, least = feature.partition("@")
            if least and name in self.features and name not in self.revisions:
                return f"the device does not tell which revision of {name} it has"
            if least and name in self.features:
                return f"the device's {name} is older than {least}"
            return FEATURES.get(feature, f"the device lacks {name}")
        return ""
