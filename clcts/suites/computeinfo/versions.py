"""Answers with version numbers agree with those in words."""

import re
from collections.abc import Callable
from typing import Any

from clcts.harness import Fixture, Info, Tag, axes

from . import suite

Named = list[tuple[str, int]]
WITH_ILS = ("opencl_2_1", "cl_khr_il_program")


def _dotted(version: int) -> str:
    return f"{version >> 22}.{version >> 12 & 0x3FF}"


def _version(text: str, number: int) -> tuple[list[str], list[str]]:
    return re.findall(r"\d+\.\d+", text)[:1], [_dotted(number)]


def _names(text: str, listed: Named) -> tuple[list[str], list[str]]:
    return list(set(text.replace(";", " ").split())), [name for name, _ in listed]


def _languages(text: str, listed: Named) -> tuple[list[str], list[str]]:
    return list(set(text.split())), [f"{name}_{_dotted(version)}" for name, version in listed]


Pair = tuple[Info, Info, Callable[[str, Any], tuple[list[str], list[str]]]]

PAIRS: dict[str, Pair] = {
    "platform_version": (Info.PLATFORM_VERSION, Info.PLATFORM_NUMERIC_VERSION, _version),
    "platform_extensions": (
        Info.PLATFORM_EXTENSIONS,
        Info.PLATFORM_EXTENSIONS_WITH_VERSION,
        _names,
    ),
    "device_version": (Info.DEVICE_VERSION, Info.DEVICE_NUMERIC_VERSION, _version),
    "device_extensions": (Info.DEVICE_EXTENSIONS, Info.DEVICE_EXTENSIONS_WITH_VERSION, _names),
    "language": (Info.DEVICE_OPENCL_C_VERSION, Info.DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, _version),
    "ils": (Info.DEVICE_IL_VERSION, Info.DEVICE_ILS_WITH_VERSION, _languages),
    "built_in_kernels": (
        Info.DEVICE_BUILT_IN_KERNELS,
        Info.DEVICE_BUILT_IN_KERNELS_WITH_VERSION,
        _names,
    ),
}


@suite.test(Tag.KHRONOS, cases=axes(pair=PAIRS))
def test_extended_versioning(t: Fixture, pair: Pair) -> None:
    """Each numbered answer says what its twin in words says, and names nothing twice."""
    words, numbered, read = pair
    if numbered.name.endswith("_KHR") or not t.device.has("opencl_3_0"):
        t.device.need(["cl_khr_extended_versioning"])
    if words is Info.DEVICE_IL_VERSION and not any(map(t.device.has, WITH_ILS)):
        t.expect_answers(not t.query(t.device_id, numbered), f"CL_{numbered.name} is not empty")
        return
    subject = t.platform if words.name.startswith("PLATFORM") else t.device_id
    said, listed = read(t.query(subject, words), t.query(subject, numbered))
    odd = [name for name in {*said, *listed} if said.count(name) != listed.count(name)]
    t.expect_answers(not odd, f"CL_{words.name} and CL_{numbered.name} differ in {sorted(odd)}")
    for name in words, numbered:
        t.expect_any_form(subject, name)
