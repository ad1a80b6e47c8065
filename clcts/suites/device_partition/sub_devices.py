"""What sub-devices say of themselves, how long they last, and what they share with a parent."""

from collections.abc import Sequence

from clcts.harness import POINTER_SIZE, Fixture, Info, Numbers, Relay, Resource, axes
from clcts.harness.support import Query, queries_of

from . import suite
from .schemes import (
    BY_COUNTS,
    COUNTED,
    EQUALLY,
    IN_EQUAL_PARTS,
    SCHEMES,
    Scheme,
    expect_partition_type,
    parents_relay,
    split,
)

# Besides those that the specification names, these may depend on which part of the hardware it is.
OWN = (
    "CACHE", "BUILT_IN_KERNELS", "PARENT", "PARTITION", "REFERENCE_COUNT",
    "COMPUTE_UNITS", "MEM_SIZE", "ALLOC_SIZE", "BUFFER_SIZE", "CLOCK", "UUID", "LUID", "NODE_MASK",
    "SPIRV_EXT",
)  # fmt: skip
INHERITED = [
    query
    for query in queries_of("clGetDeviceInfo", core=True)
    if not any(word in query.name.name for word in OWN)
]


def _halves(t: Fixture) -> Sequence[Resource]:
    IN_EQUAL_PARTS.need(t)
    return split(t, t.device_id, EQUALLY, [t.device.compute_units // 2])


@suite.test(cases=axes(units=("one", "two", "three", "all_but_one")))
def test_equal_parts(t: Fixture, units: str) -> None:
    """There are as many parts as fit, and the compute units that are left over are in none."""
    IN_EQUAL_PARTS.need(t)
    whole = t.device.compute_units
    each = {"one": 1, "two": 2, "three": 3}.get(units, whole - 1)
    if each >= whole or whole // each > t.device.max_sub_devices:
        t.skip("the device has too few or too many compute units for this")
    split(t, t.device_id, EQUALLY, [each])


@suite.test(cases=axes(counts=("one", "ones", "large_first", "growing", "some_unused")))
def test_counted_parts(t: Fixture, counts: str) -> None:
    """There is a part for each count, whether or not they use the whole device."""
    COUNTED.need(t)
    whole, most = t.device.compute_units, t.device.max_sub_devices
    values = {
        "one": [1],
        "ones": [1] * most,
        "large_first": [whole - 1, 1],
        "growing": [1, 2, 3],
        "some_unused": [1, max(whole - 2, 1)],
    }[counts]
    if sum(values) > whole or len(values) > most:
        t.skip("the device has too few compute units for this")
    split(t, t.device_id, BY_COUNTS, values)


@suite.test(cases=axes(scheme=SCHEMES))
def test_partition_type(t: Fixture, scheme: Scheme) -> None:
    """A sub-device tells how it was made, and names the domain that was chosen for it."""
    scheme.need(t)
    values = scheme.values(t.device.compute_units)
    for part in split(t, t.device_id, scheme.how, values):
        expect_partition_type(t, part, scheme, values)


@suite.test(cases=axes(query=INHERITED))
def test_sub_device_inherits(t: Fixture, query: Query) -> None:
    """A sub-device has its parent's features and limits."""
    part, answer = _halves(t)[-1], t.query(t.device_id, query.name)
    if query.c_type == "cl_name_version":
        t.expect_answers(t.query(part, query.name) == answer, f"CL_{query.name.name} differs")
    else:
        t.expect_info(part, query.name, answer)


@suite.test(cases=axes(device=("root", "part")))
def test_partition_limits(t: Fixture, device: str) -> None:
    """No device has more parts than compute units, or offers a scheme that cannot give two."""
    subject = t.device_id if device == "root" else _halves(t)[0]
    most = t.query(subject, Info.DEVICE_PARTITION_MAX_SUB_DEVICES)
    units = t.query(subject, Info.DEVICE_MAX_COMPUTE_UNITS)
    t.expect_in_order("the most sub-devices and the compute units", most, units)
    if units == 1:
        t.expect_info(subject, Info.DEVICE_PARTITION_PROPERTIES, [0], [])
    if device == "root":
        t.expect_info(subject, Info.DEVICE_PARTITION_TYPE, [], [0])


@suite.test(cases=axes(device=("root", "part")))
def test_device_references(t: Fixture, device: str) -> None:
    """A sub-device's references are counted, and a root device always has one."""
    subject = t.device_id if device == "root" else _halves(t)[0]
    for call, count in ("Retain", 2), ("Retain", 3), ("Release", 2), ("Release", 1):
        t.call(f"cl{call}Device", subject)
        t.expect_info(subject, Info.DEVICE_REFERENCE_COUNT, 1 if device == "root" else count)


@suite.test()
def test_counting_parts(t: Fixture) -> None:
    """The count comes with the parts too, and room for more of them is left alone."""
    count = len(_halves(t))
    listed = Numbers("cl_device_partition_property", EQUALLY, t.device.compute_units // 2, 0)
    made, said = t.output((count + 2) * POINTER_SIZE), t.output(4)
    before = made.data[count * POINTER_SIZE :].copy()
    t.call("clCreateSubDevices", t.device_id, listed, count + 2, made, said)
    t.expect_number("the count of sub-devices", t.number(said), count)
    t.expect_equal(made[count * POINTER_SIZE :], before, "the spare room")


@suite.test(effort=100)
def test_sub_device_outlives_release(t: Fixture) -> None:
    """A sub-device that has been released lasts as long as its queue."""
    parts = _halves(t)
    relay = Relay(t, t.new_context(parts))
    for part in parts:
        part.release()
    _halves(t)
    relay.go_round(relay.context.queues * 2)


@suite.test(cases=axes(members=("one_part", "parts", "with_parent")), effort=100)
def test_events_between_sub_devices(t: Fixture, members: str) -> None:
    """Events alone order the turns of sub-devices, and of their parent."""
    parts = _halves(t)
    devices = {"one_part": parts[-1:], "parts": parts, "with_parent": [t.device_id, *parts]}
    context = t.new_context(devices[members])
    Relay(t, context).go_round(context.queues * 8, by_events=True)


@suite.test(
    cases=axes(program=("built_for_parent", "parents_binary", "siblings_binary")), effort=100
)
def test_program_serves_sub_devices(t: Fixture, program: str) -> None:
    """What was built for a device runs on its sub-devices, and a binary on any of them."""
    parts = _halves(t)
    if program == "built_for_parent":
        relay = parents_relay(t, parts, t.device_id)
    else:
        first = t.new_context([t.device_id if program == "parents_binary" else parts[0]])
        (original := first.program(Relay.SOURCE.text)).build([], "")
        context = t.new_context(parts[-1:])
        (made := context.program_from_binary(original.binary())).build([], "")
        relay = Relay(t, context, made.kernel("turn"))
    relay.go_round(relay.context.queues)
