"""Platforms, and the devices that they list."""

import re

from clcts.harness import (
    ALL_DEVICES,
    POINTER_SIZE,
    Affinity,
    DeviceType,
    Error,
    Fixture,
    Handle,
    Handles,
    Info,
    Numbers,
    Tag,
    Value,
    axes,
)
from clcts.harness.support import sections

from . import suite

KINDS = (DeviceType.CPU, DeviceType.GPU, DeviceType.ACCELERATOR, DeviceType.CUSTOM)
EQUALLY, BY_COUNTS = Value.DEVICE_PARTITION_EQUALLY, Value.DEVICE_PARTITION_BY_COUNTS
BY_DOMAIN = Value.DEVICE_PARTITION_BY_AFFINITY_DOMAIN
SINCE_3_1 = """
    device_uuid extended_bit_ops integer_dot_product spirv_queries subgroup_extended_types
    subgroup_rotate subgroup_shuffle subgroup_shuffle_relative suggested_local_work_size
"""


def version_in(text: str) -> list[int]:
    found = re.match(r"OpenCL (?:C )?(\d+)\.(\d+) ", text)
    return [int(found[1]), int(found[2])] if found else []


def properties(*listed: int | Handle) -> Numbers:
    return Numbers("cl_context_properties", *listed)


def on_platform(t: Fixture) -> Numbers:
    return properties(Value.CONTEXT_PLATFORM, t.platform, 0)


def offered_schemes(t: Fixture) -> list[int]:
    offered: list[int] = t.query(t.device_id, Info.DEVICE_PARTITION_PROPERTIES)
    return offered


def some_partition(t: Fixture) -> list[int]:
    """Properties that split the device in two or more; empty if there are none."""
    offered = offered_schemes(t) if t.device.max_sub_devices > 1 else []
    listed: list[int]
    if EQUALLY in offered:
        listed = [EQUALLY, t.device.compute_units // 2, 0]
    elif BY_COUNTS in offered:
        listed = [BY_COUNTS, 1, 1, 0, 0]
    elif t.device.affinity_domains & Affinity.NEXT_PARTITIONABLE:
        listed = [BY_DOMAIN, Affinity.NEXT_PARTITIONABLE, 0]
    else:
        return []
    call, count = "clCreateSubDevices", t.output(4)
    also = [Error.DEVICE_PARTITION_FAILED]
    with t.expect_error(Error.SUCCESS, call, sections.PARTITIONING, also=also) as answers:
        t.call(call, t.device_id, Numbers("cl_device_partition_property", *listed), 0, None, count)
    return [] if answers[-1] or t.number(count) < 2 else listed


def expect_one_default(t: Fixture) -> None:
    t.expect_number("the default device", t.devices(DeviceType.DEFAULT)[0], *t.devices(ALL_DEVICES))
    t.call("clGetDeviceIDs", t.platform, DeviceType.DEFAULT, 0, None, count := t.output(4))
    t.expect_number("the count of default devices", t.number(count), 1)


def expect_listed(t: Fixture, name: Info, wanted: list[str]) -> None:
    lacking = set(wanted) - set(t.query(t.device_id, name).split())
    t.expect_answers(not lacking, f"CL_{name.name} lacks {' '.join(sorted(lacking))}")


@suite.test(Tag.KHRONOS)
def test_get_platform_ids(t: Fixture) -> None:
    """The platform is listed and has one default device. Its devices and their contexts know it."""
    listed, count = t.output(64 * POINTER_SIZE), t.output(4)
    t.call("clGetPlatformIDs", 64, listed, count)
    t.expect_in_order("1, the count of platforms, and 64", 1, t.number(count), 64)
    places = range(0, t.number(count) * POINTER_SIZE, POINTER_SIZE)
    found = [t.number(listed[at : at + POINTER_SIZE]) for at in places]
    t.expect_number("the platform", t.platform, *found)
    for device in t.devices(ALL_DEVICES):
        t.expect_info(device, Info.DEVICE_PLATFORM, t.platform)
        if t.query(device, Info.DEVICE_AVAILABLE):
            context = t.call("clCreateContext", on_platform(t), 1, Handles([device]), None, None)
            t.expect_info(context, Info.CONTEXT_PROPERTIES, on_platform(t).values)
    expect_one_default(t)


@suite.test(Tag.KHRONOS)
def test_get_platform_info(t: Fixture) -> None:
    """The platform has a profile, and a version that is no older than the device's."""
    t.expect_info(t.platform, Info.PLATFORM_PROFILE, "FULL_PROFILE", "EMBEDDED_PROFILE")
    text = t.query(t.platform, Info.PLATFORM_VERSION)
    t.expect_answers(version_in(text) >= t.device.level, f"CL_PLATFORM_VERSION is {text!r:.100}")
    for name in Info.PLATFORM_PROFILE, Info.PLATFORM_VERSION:
        t.expect_any_form(t.platform, name)


@suite.test(Tag.KHRONOS)
def test_platform_extensions(t: Fixture) -> None:
    """An extension of the language that the platform lists is the device's too."""
    names = t.query(t.platform, Info.PLATFORM_EXTENSIONS).split()
    wanted = [
        name for name in names if re.fullmatch(r"cl_khr_(fp..|.*_(atomics|store|writes))", name)
    ]
    expect_listed(t, Info.DEVICE_EXTENSIONS, wanted)


@suite.test(needs=["opencl_3_0"])
def test_common_extensions(t: Fixture) -> None:
    """The platform lists each extension that all its devices have."""
    each = [set(t.query(d, Info.DEVICE_EXTENSIONS).split()) for d in t.devices(ALL_DEVICES)]
    lacking = set.intersection(*each) - set(t.query(t.platform, Info.PLATFORM_EXTENSIONS).split())
    t.expect_answers(not lacking, f"CL_PLATFORM_EXTENSIONS lacks {' '.join(sorted(lacking)):.200}")


@suite.test(Tag.KHRONOS)
def test_get_device_info(t: Fixture) -> None:
    """The device says the same of itself before and after it has a context."""
    names = (Info.DEVICE_VENDOR_ID, Info.DEVICE_NAME, Info.DEVICE_VERSION, Info.DEVICE_EXTENSIONS)
    before = [t.query(t.device_id, name) for name in names]
    t.new_context()
    for name, answer in zip(names, before, strict=True):
        t.expect_info(t.device_id, name, answer)
    t.expect_info(t.device_id, Info.DEVICE_PROFILE, "FULL_PROFILE", "EMBEDDED_PROFILE")


@suite.test(Tag.KHRONOS)
def test_get_device_info_comparability(t: Fixture) -> None:
    """The device's handles can be compared: it is in its platform's list, each time."""
    t.expect_info(t.device_id, Info.DEVICE_PLATFORM, t.platform)
    for _ in range(2):
        t.expect_number("the device", t.device_id, *t.devices(ALL_DEVICES))


@suite.test(Tag.KHRONOS, needs=["opencl_3_1"])
def test_get_device_info_31(t: Fixture) -> None:
    """An OpenCL 3.1 device has sub-groups, and the extensions and languages of that version."""
    t.expect_at_least(t.device_id, Info.DEVICE_MAX_NUM_SUB_GROUPS, 1)
    expect_listed(t, Info.DEVICE_EXTENSIONS, [f"cl_khr_{name}" for name in SINCE_3_1.split()])
    expect_listed(t, Info.DEVICE_IL_VERSION, [f"SPIR-V_1.{minor}" for minor in range(5)])
    t.expect_answers(t.device.language >= "CL3.1", "OpenCL C 3.1 is not listed")


@suite.test(cases=axes(kind=[*KINDS, DeviceType.DEFAULT, DeviceType.CPU | DeviceType.GPU]))
def test_devices_by_type(t: Fixture, kind: DeviceType) -> None:
    """Asking for a type gives the devices that have it, and there is one default device."""
    every = t.devices(ALL_DEVICES)
    if kind is DeviceType.DEFAULT:
        expect_one_default(t)
    elif wanted := [device for device in every if t.query(device, Info.DEVICE_TYPE) & kind]:
        found = t.devices(kind)
        for device in wanted:
            t.expect_number("a device of the type", device, *found)
        for device in found:
            t.expect_number("a listed device", device, *wanted)
    elif kind is not DeviceType.CUSTOM:  # up to 3.0.16 those are left out of all devices
        with t.expect_error(Error.DEVICE_NOT_FOUND, "clGetDeviceIDs", sections.DEVICE_QUERIES):
            t.devices(kind)
    else:
        t.skip("the platform lists no custom device")


@suite.test(cases=axes(room=("one", "spare"), count=("asked", "null")))
def test_device_list_forms(t: Fixture, room: str, count: str) -> None:
    """No more devices are written than fit or exist, and the count is of all that exist."""
    every = t.devices(ALL_DEVICES)
    entries, size = (
        (1, POINTER_SIZE) if room == "one" else (len(every) + 3, len(every) * POINTER_SIZE)
    )
    listed, said = (
        t.output((len(every) + 3) * POINTER_SIZE),
        t.output(4) if count == "asked" else None,
    )
    spare = listed.data[entries * POINTER_SIZE :].copy()
    t.call("clGetDeviceIDs", t.platform, ALL_DEVICES, entries, listed, said)
    t.expect_number("the last device", t.number(listed[size - POINTER_SIZE : size]), *every)
    t.expect_equal(listed[entries * POINTER_SIZE :], spare, "the room that was not offered")
    if said:
        t.expect_number("the count of devices", t.number(said), len(every))
