"""Answers are among those that the specification allows."""

import re

from clcts.harness import DeviceType, Fixture, Info, Tag, axes
from clcts.harness.support import Query

from . import suite
from .forms import EVERY, subject_of

PROFILES = ("FULL_PROFILE", "EMBEDDED_PROFILE")
CHOICES: dict[Info, tuple[int | str | None, ...]] = {
    Info.PLATFORM_PROFILE: PROFILES,
    Info.DEVICE_PROFILE: PROFILES,
    Info.DEVICE_TYPE: (DeviceType.CPU, DeviceType.GPU, DeviceType.ACCELERATOR, DeviceType.CUSTOM),
    Info.DEVICE_ADDRESS_BITS: (32, 64),
    Info.DEVICE_AVAILABLE: (True,),
    Info.DEVICE_GLOBAL_MEM_CACHE_TYPE: (0, 1, 2),
    Info.DEVICE_LOCAL_MEM_TYPE: (1, 2),
    Info.DEVICE_PARENT_DEVICE: (None,),
    Info.DEVICE_REFERENCE_COUNT: (1,),
}
# Before 3.0.16 a device could have several types, the default among them, unless it was custom.
EARLIER_TYPES = (*range(1, DeviceType.CUSTOM), DeviceType.CUSTOM | DeviceType.DEFAULT)


@suite.test(cases=axes(query=[q for q in EVERY if q.c_type == "cl_bool" or q.name in CHOICES]))
def test_query_choices(t: Fixture, query: Query) -> None:
    """A boolean is 0 or 1, and any other choice is one of those listed."""
    allowed = CHOICES.get(query.name, (False, True))
    if query.name is Info.DEVICE_TYPE and not t.device.has("opencl_3_1"):
        allowed += EARLIER_TYPES
    t.expect_info(subject_of(t, query), query.name, *allowed)


@suite.test(Tag.KHRONOS, needs=["opencl_3_0"])
def test_conformance_version(t: Fixture) -> None:
    """The version of the test suite that the device has passed is a date and a number."""
    text = t.query(t.device_id, Info.DEVICE_LATEST_CONFORMANCE_VERSION_PASSED)
    holds = re.fullmatch(r"v\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])-\d\d", text)
    t.expect_answers(holds, f"the conformance version {text!r:.80} is not like v2024-01-31-00")


@suite.test(Tag.KHRONOS, needs=["cl_khr_device_uuid"])
def test_device_uuid(t: Fixture) -> None:
    """The identifiers have their sizes and do not change, and a node mask has one bit."""
    for name in Info.DEVICE_UUID, Info.DRIVER_UUID:
        t.expect_info(t.device_id, name, t.query(t.device_id, name))
    t.expect_info(t.device_id, Info.DEVICE_LUID_VALID, False, True)
    t.expect_info(t.device_id, Info.DEVICE_LUID)
    nodes = 32 if t.query(t.device_id, Info.DEVICE_LUID_VALID) else 0
    t.expect_info(t.device_id, Info.DEVICE_NODE_MASK, *(1 << n for n in range(nodes)))


@suite.test(Tag.KHRONOS, needs=["cl_khr_pci_bus_info"])
def test_pci_bus_info(t: Fixture) -> None:
    """The device's place on the bus is four numbers that do not change."""
    name = Info.DEVICE_PCI_BUS_INFO_KHR
    t.expect_info(t.device_id, name, t.query(t.device_id, name))
    t.expect_any_form(t.device_id, name)
