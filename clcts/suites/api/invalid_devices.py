"""The error rules of the calls on platforms and devices."""

from collections.abc import Callable

from clcts.harness import (
    ALL_DEVICES,
    POINTER_SIZE,
    QUERY_RULES,
    Arguments,
    Control,
    DeviceInfo,
    Error,
    Fixture,
    Info,
    Numbers,
    Rule,
    Tag,
    Value,
    asking,
    invalid,
)
from clcts.harness.support import sections

from . import suite
from .platforms import BY_COUNTS, BY_DOMAIN, EQUALLY, KINDS, offered_schemes, some_partition

NULL_DEVICE = {"null_device": Rule(Error.INVALID_DEVICE, {"device": None})}
INFO_RULES = QUERY_RULES | {
    "unknown_name_alone": invalid(param_name=0x7FFF, param_value_size=0, param_value=None)
}


def absent_type(t: Fixture, valid: Arguments) -> Arguments:
    present = [t.query(device, Info.DEVICE_TYPE) for device in t.devices(ALL_DEVICES)]
    absent = [kind for kind in KINDS[:3] if not any(kind & one for one in present)]
    return {"device_type": absent[0]} if absent else t.skip("the platform has every type of device")


def invalid_type(device_type: int, *also: Error) -> Rule:
    """No device matches it either."""
    change = {"device_type": device_type}
    return Rule(Error.INVALID_DEVICE_TYPE, change, also=(Error.DEVICE_NOT_FOUND, *also))


Control(
    "clGetPlatformIDs",
    sections.PLATFORM_QUERIES,
    lambda t: {"num_entries": 1, "platforms": t.output()},
).test(
    suite,
    "test_negative_get_platform_ids",
    {"no_entries": invalid(num_entries=0), "no_outputs": invalid(platforms=None)},
    Tag.KHRONOS,
)
Control(
    "clGetPlatformInfo",
    sections.PLATFORM_QUERIES,
    lambda t: asking(t, Info.PLATFORM_VERSION, platform=t.platform),
).test(suite, "test_negative_get_platform_info", INFO_RULES, Tag.KHRONOS)
Control(
    "clGetDeviceInfo",
    sections.DEVICE_QUERIES,
    lambda t: asking(t, Info.DEVICE_TYPE, device=t.device_id),
).test(suite, "test_negative_get_device_info", INFO_RULES | NULL_DEVICE, Tag.KHRONOS)

LIST_DEVICES = Control(
    "clGetDeviceIDs",
    sections.DEVICE_QUERIES,
    lambda t: {
        "platform": t.platform,
        "device_type": ALL_DEVICES,
        "num_entries": 1,
        "devices": t.output(),
    },
)
LIST_DEVICES.test(
    suite,
    "test_negative_get_device_ids",
    {
        "no_type": invalid_type(0),
        "no_entries": invalid(num_entries=0),
        "no_outputs": invalid(devices=None),
        "absent_type": Rule(Error.DEVICE_NOT_FOUND, absent_type),
    },
    Tag.KHRONOS,
)
LIST_DEVICES.test(suite, "test_device_ids_errors", {"unknown_type": invalid_type(1 << 20)})

for verb in "Retain", "Release":
    Control(f"cl{verb}Device", sections.PARTITIONING, lambda t: {"device": t.device_id}).test(
        suite, f"test_negative_{verb.lower()}_device", NULL_DEVICE, Tag.KHRONOS
    )

Control(
    "clGetDeviceAndHostTimer",
    sections.DEVICE_QUERIES,
    lambda t: {
        "device": t.device_id,
        "device_timestamp": t.output(8),
        "host_timestamp": t.output(8),
    },
).test(
    suite,
    "test_negative_get_device_and_host_timer",
    NULL_DEVICE
    | {
        "null_device_time": invalid(device_timestamp=None),
        "null_host_time": invalid(host_timestamp=None),
    },
    Tag.KHRONOS,
    needs=["opencl_2_1", "host_timer"],
)
Control(
    "clGetHostTimer",
    sections.DEVICE_QUERIES,
    lambda t: {"device": t.device_id, "host_timestamp": t.output(8)},
).test(
    suite,
    "test_negative_get_host_timer",
    NULL_DEVICE | {"null_time": invalid(host_timestamp=None)},
    Tag.KHRONOS,
    needs=["opencl_2_1", "host_timer"],
)


def _scheme(*listed: int) -> Arguments:
    return {"properties": Numbers("cl_device_partition_property", *listed)}


def _partition(t: Fixture) -> Arguments:
    """It only counts the parts, so none is left to release."""
    if not (listed := some_partition(t)):
        t.skip("the device cannot be partitioned")
    return {"in_device": t.device_id, **_scheme(*listed), "num_devices_ret": t.output(4)}


def _with_room(t: Fixture, count: int | None = None) -> Arguments:
    room = t.device.compute_units + 2
    return {
        "num_devices": room if count is None else count,
        "out_devices": t.output(room * POINTER_SIZE),
    }


def _by(how: Value, code: Error, values: Callable[[DeviceInfo], list[int]], *also: Error) -> Rule:
    def change(t: Fixture, valid: Arguments) -> Arguments:
        if how not in offered_schemes(t):
            t.skip("the device cannot be partitioned in this way")
        return _scheme(how, *values(t.device), 0, 0) | _with_room(t)

    return Rule(code, change, also=also)


def _bad_counts(counts: Callable[[DeviceInfo], list[int]]) -> Rule:
    """They are also values that are not valid, or that the device does not support."""
    return _by(BY_COUNTS, _COUNT, counts, Error.INVALID_VALUE)


def _unoffered(t: Fixture, valid: Arguments) -> Arguments:
    lacking = [how for how in (EQUALLY, BY_COUNTS, BY_DOMAIN) if how not in offered_schemes(t)]
    return (
        _scheme(lacking[0], 1, 0, 0) | _with_room(t)
        if lacking
        else t.skip("the device offers every scheme")
    )


_COUNT = Error.INVALID_DEVICE_PARTITION_COUNT
PARTITION = Control("clCreateSubDevices", sections.PARTITIONING, _partition)
PARTITION.test(
    suite,
    "test_negative_create_sub_devices",
    {
        "null_device": Rule(Error.INVALID_DEVICE, {"in_device": None}),
        "null_properties": Rule(
            Error.INVALID_VALUE, lambda t, _: {"properties": None} | _with_room(t)
        ),
        "unknown_scheme": Rule(Error.INVALID_VALUE, lambda t, _: _scheme(-1, 1, 0) | _with_room(t)),
        "unoffered_scheme": Rule(Error.INVALID_VALUE, _unoffered),
        "no_room": Rule(Error.INVALID_VALUE, lambda t, _: _with_room(t, 0)),
        "too_large_a_count": _bad_counts(lambda device: [device.compute_units + 1]),
        "negative_count": _bad_counts(lambda device: [-1]),
        "too_large_a_part": _by(
            EQUALLY,
            _COUNT,
            lambda device: [device.compute_units + 1],
            Error.DEVICE_PARTITION_FAILED,
            Error.INVALID_VALUE,
        ),
    },
    Tag.KHRONOS,
)
PARTITION.test(
    suite,
    "test_sub_device_errors",
    {
        "too_little_room": Rule(Error.INVALID_VALUE, lambda t, _: _with_room(t, 1)),
        "empty_properties": Rule(Error.INVALID_VALUE, _scheme(0)),
        "parts_of_nothing": _by(EQUALLY, Error.INVALID_VALUE, lambda device: [0], _COUNT),
        "too_many_counts": _bad_counts(lambda device: [1] * (device.max_sub_devices + 1)),
        "too_many_units": _bad_counts(lambda device: [device.compute_units, 1]),
    },
)
