"""Each way to partition a device gives the sub-devices that were asked for, and they work."""

from collections.abc import Sequence
from dataclasses import dataclass

from clcts.harness import (
    Affinity,
    DriverError,
    Error,
    Fixture,
    Handle,
    Info,
    Relay,
    Resource,
    Tag,
    Value,
    axes,
)

from . import suite

EQUALLY, BY_COUNTS = Value.DEVICE_PARTITION_EQUALLY, Value.DEVICE_PARTITION_BY_COUNTS
BY_DOMAIN = Value.DEVICE_PARTITION_BY_AFFINITY_DOMAIN
TURNS = 32


@dataclass(frozen=True)
class Scheme:
    label: str
    how: Value
    domain: int = 0

    def is_offered(self, t: Fixture, device: Handle) -> bool:
        return (
            self.how in t.query(device, Info.DEVICE_PARTITION_PROPERTIES)
            and t.query(device, Info.DEVICE_PARTITION_MAX_SUB_DEVICES) > 1
            and not self.domain & ~t.query(device, Info.DEVICE_PARTITION_AFFINITY_DOMAIN)
        )

    def need(self, t: Fixture) -> None:
        if not self.is_offered(t, t.device_id):
            t.skip(f"the device cannot be partitioned {self.label.replace('_', ' ')}")

    def values(self, units: int) -> list[int]:
        return {EQUALLY: [units // 2], BY_COUNTS: [1, units - 1]}.get(self.how, [self.domain])


IN_EQUAL_PARTS, COUNTED = Scheme("equally", EQUALLY), Scheme("by_counts", BY_COUNTS)
SCHEMES = [
    IN_EQUAL_PARTS,
    COUNTED,
    *(Scheme(f"by_affinity_domain_{domain.label}", BY_DOMAIN, domain) for domain in Affinity),
]


def units_of(t: Fixture, device: Handle) -> int:
    return int(t.query(device, Info.DEVICE_MAX_COMPUTE_UNITS))


def properties(how: Value, values: Sequence[int]) -> list[int]:
    end = [Value.DEVICE_PARTITION_BY_COUNTS_LIST_END] if how is BY_COUNTS else []
    return [how, *values, *end, 0]


def split(t: Fixture, parent: Handle, how: Value, values: Sequence[int]) -> Sequence[Resource]:
    """The sub-devices, once their number and their compute units are checked. A driver may be
    unable to make them: that skips the case, or for a sub-device's parts gives none."""
    units, most = units_of(t, parent), t.query(parent, Info.DEVICE_PARTITION_MAX_SUB_DEVICES)
    parts: Sequence[Resource] = []
    try:
        if how is not EQUALLY or units // values[0] <= most:
            parts = t.sub_devices(parent, properties(how, values))
    except DriverError as error:
        if error.code != Error.DEVICE_PARTITION_FAILED:
            raise
    if not parts:
        return t.skip("the driver cannot make these parts") if parent is t.device_id else []
    found = sorted(units_of(t, part) for part in parts)
    if how is BY_DOMAIN:
        holds = min(found) > 0 and sum(found) <= units
    else:
        holds = found == sorted(values if how is BY_COUNTS else [*values] * (units // values[0]))
    t.expect_answers(holds, f"{units} compute units, split by {values}, gave parts of {found}")
    return parts


def expect_partition_type(t: Fixture, part: Handle, scheme: Scheme, values: Sequence[int]) -> None:
    allowed = [properties(scheme.how, values)]
    if scheme.domain == Affinity.NEXT_PARTITIONABLE:
        allowed = [properties(scheme.how, [one]) for one in Affinity if one != scheme.domain]
    allowed += [listed[:-1] for listed in allowed if scheme.how is BY_COUNTS]
    t.expect_info(part, Info.DEVICE_PARTITION_TYPE, *allowed)


def parents_relay(t: Fixture, parts: Sequence[Handle], parent: Handle) -> Relay:
    """In a context of them all, with a program that is built for the parent alone."""
    context = t.new_context([*parts, parent])
    (program := context.program(Relay.SOURCE.text)).build([parent], "")
    return Relay(t, context, program.kernel("turn"))


def _try_parts(t: Fixture, scheme: Scheme, parent: Handle, with_parent: bool) -> Sequence[Handle]:
    """Splits a device, has the parts take turns, and returns them."""
    values = scheme.values(units_of(t, parent))
    if not (parts := split(t, parent, scheme.how, values)):
        return []
    for part in parts:
        t.expect_info(part, Info.DEVICE_PARENT_DEVICE, parent)
        expect_partition_type(t, part, scheme, values)
    with t.scope():
        relay = parents_relay(t, parts, parent) if with_parent else Relay(t, t.new_context(parts))
        queues = relay.context.queues
        relay.go_round([queues[n % len(queues)] for n in range(TURNS)])
        for queue in queues:
            relay.verify(queue)
    return parts


def _partition(t: Fixture, scheme: Scheme, with_parent: bool) -> None:
    scheme.need(t)
    parent = t.device_id
    while scheme.is_offered(t, parent):
        if len(parts := _try_parts(t, scheme, parent, with_parent)) < 2:
            break
        parent = parts[0]


PARENT = {"without": False, "with": True}


@suite.test(Tag.KHRONOS, each=SCHEMES, cases=axes(parent=PARENT), effort=100)
def test_partition(t: Fixture, scheme: Scheme, parent: bool) -> None:
    """The parts, and the first one's parts in turn, take turns on one buffer."""
    _partition(t, scheme, parent)


@suite.test(Tag.KHRONOS, effort=100)
def test_partition_all(t: Fixture) -> None:
    """Parts made in every way that the device offers take turns, and are split in the others."""
    offered = [scheme for scheme in SCHEMES[:2] if scheme.is_offered(t, t.device_id)]
    if not offered:
        _partition(t, SCHEMES[-1], False)
        return
    units = t.device.compute_units
    made = {way: split(t, t.device_id, way.how, way.values(units)) for way in offered}
    context = t.new_context([part for parts in made.values() for part in parts])
    Relay(t, context).go_round(context.queues * 4)
    for way, parts in made.items():
        largest = max(parts, key=lambda part: units_of(t, part))
        for other in SCHEMES:
            if other != way and other.is_offered(t, largest):
                _try_parts(t, other, largest, False)
