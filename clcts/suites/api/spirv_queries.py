"""The SPIR-V that a device says it takes agrees with its other features."""

from functools import partial

from clcts.harness import Fixture, Info, Tag
from clcts.harness.support import CAPABILITIES, required_of

from . import suite

NEEDS = ["cl_khr_spirv_queries", "spirv"]


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_spirv_query_requirements(t: Fixture) -> None:
    """What the device's features need of SPIR-V is listed."""
    numbers = t.query(t.device_id, Info.DEVICE_SPIRV_CAPABILITIES)
    listed = {CAPABILITIES[number][0] for number in numbers if number in CAPABILITIES}
    for name in Info.DEVICE_SPIRV_EXTENSIONS, Info.DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS:
        listed |= set(t.query(t.device_id, name))
    lacking = sorted(required_of(t.device, partial(t.query, t.device_id)) - listed)
    t.expect_answers(not lacking, f"the SPIR-V queries lack {' '.join(lacking)}")


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_spirv_query_dependencies(t: Fixture) -> None:
    """Each capability that is listed comes with a version or an extension that has it."""
    offered, orphans = (
        {*t.device.spirv_versions, *t.query(t.device_id, Info.DEVICE_SPIRV_EXTENSIONS)},
        [],
    )
    for number in t.query(t.device_id, Info.DEVICE_SPIRV_CAPABILITIES):
        name, version, extensions = CAPABILITIES.get(number, ("", "", ""))
        if (sources := {*version.split(), *extensions.split()}) and not sources & offered:
            orphans.append(name)
    t.expect_answers(not orphans, f"nothing that is listed has {' '.join(orphans)}")
