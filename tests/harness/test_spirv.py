"""The assembler, and the check of a compiler's module."""

import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.harness import Op
from clcts.harness.cl.outcomes import Skip
from clcts.harness.offline.cache import described
from clcts.harness.offline.fitness import objection_to
from clcts.harness.support import CAPABILITIES, Assembler, required_of
from tests.support import model_device

DEVICE = model_device(["spirv", "spirv_1_2", "spirv_1_4", "int64"])
OFFERED = required_of(DEVICE, lambda query: 0)


def assembled(body, needs=(), device=DEVICE):
    return Assembler(f"kernel k (%global_uint %out) {{\n{body}\n}}", device, needs)


def listed(assembler, op):
    return [x[1:] for section in assembler.module.sections.values() for x in section if x[0] == op]


@given(st.sampled_from(["B", "H", "I", "Q"]), st.integers(-(2**63), 2**64 - 1))
def test_an_integer_has_its_low_bits_and_zeros_above(code, number):
    name = {"B": "uchar", "H": "short", "I": "uint", "Q": "long"}[code]
    ((_, _, *words),) = listed(assembled(f"OpCopyObject %{name} %{name}:{number}"), Op.Constant)
    data = struct.pack(f"<{code}", number % 256 ** struct.calcsize(code))
    assert np.array(words, "<u4").tobytes() == data.ljust(4, b"\0")


@given(st.floats(width=32, allow_nan=False))
def test_a_float_has_its_bits(number):
    ((_, _, word),) = listed(assembled(f"OpCopyObject %float %float:{number!r}"), Op.Constant)
    assert struct.pack("<I", word) == struct.pack("<f", number)


def test_names_in_braces_are_their_own_and_may_come_later():
    block = "{\nOpBranch %next\n%next:\n}\n"
    assembler = assembled(block * 2)
    _, *labels = listed(assembler, Op.Label)
    assert listed(assembler, Op.Branch) == labels and labels[0] != labels[1]


def test_capabilities_and_extensions_follow_from_the_text():
    assembler = assembled("OpBitReverse %uchar16 %uchar16:1")
    names = {CAPABILITIES[number][0] for (number,) in listed(assembler, Op.Capability)}
    assert names == {
        "Addresses",
        "Linkage",
        "Kernel",
        "Int64",
        "Int8",
        "Vector16",
        "BitInstructions",
    }
    assert b"SPV_KHR_bit_instructions" in assembler.words().tobytes()


def test_a_module_has_the_oldest_version_unless_it_needs_another():
    assert (assembled("").version, assembled("", ["spirv_1_4"]).version) == ("1.2", "1.4")
    with pytest.raises(Skip, match=r"does not list SPIR-V 1\.3"):
        assembled("", ["spirv_1_3"])


@pytest.mark.parametrize(("needs", "count"), [((), 0), (["spirv_1_4"], 1)])
def test_from_1_4_an_entry_point_lists_the_variables_of_its_calls(needs, count):
    text = """%used = OpVariable %local_uint Workgroup
        %unused = OpVariable %local_uint Workgroup
        %f = function %uint {
        OpReturnValue (OpLoad %uint %used)
        }
        OpStore %out (OpFunctionCall %uint %f)"""
    words = assembled(text, needs).words().view(np.uint32)
    at = 5
    while words[at] & 0xFFFF != Op.EntryPoint:
        at += words[at] >> 16
    assert words[at] >> 16 == 4 + count


@pytest.mark.parametrize("line", ["OpAdd %uint %uint:1", "OpNot %uint %x", "OpNot %uint %out %out"])
def test_a_slip_names_its_line(line):
    with pytest.raises(ValueError, match=line):
        assembled(line)


@pytest.mark.parametrize(("lane", "is_fit"), [("%uint:1", True), ("(OpLoad %uint %out)", False)])
def test_before_1_5_a_broadcast_is_from_a_constant_lane(lane, is_fit):
    body, offered = f"OpGroupNonUniformBroadcast %uint Subgroup %uint:5 {lane}", {*OFFERED}
    module = assembled(body, ["spirv_1_4"]).words().tobytes()
    objection = objection_to(module, DEVICE, offered | {"GroupNonUniformBallot"})
    assert "needs SPIR-V 1.5" in objection if not is_fit else not objection


@pytest.mark.parametrize(
    ("body", "facts", "said"),
    [
        ("OpStore %out %uint:1", {}, ""),
        ("OpCopyObject %double %double:1", {}, "the capability Float64"),
        ('OpExtension "SPV_KHR_expect_assume"', {}, "SPV_KHR_expect_assume"),
        ("", {"address_bits": 32}, "addresses have 64 bits"),
        ("", {"features": ["spirv", "spirv_1_0"]}, "does not list SPIR-V 1.0"),
        (
            '%f = function %void @LinkageAttributes "lost" Import\nOpFunctionCall %void %f',
            {},
            "calls lost",
        ),
    ],
)
def test_a_module_that_the_device_need_not_take(body, facts, said):
    maker = model_device(facts.pop("features", DEVICE.features), **facts)
    objection = objection_to(assembled(body, device=maker).words().tobytes(), DEVICE, OFFERED)
    assert said in objection and bool(objection) == bool(said)


@given(st.integers(0, 400), st.binary(max_size=24))
def test_a_damaged_module_never_raises(place, junk):
    whole = assembled("OpStore %out %uint:1").words().tobytes()
    damaged = whole[:place] + junk + whole[place + len(junk) :]
    assert isinstance(objection_to(damaged, DEVICE, OFFERED), str)


@given(st.text(max_size=30))
def test_a_devices_name_stays_text_for_a_shell(name):
    lines = described(model_device(name=name), "spir-v").split("\n")
    (value,) = (line.partition("=")[2] for line in lines if line.startswith("CL_DEVICE_NAME="))
    assert value[0] == value[-1] == '"' and not set(value[1:-1]) & set('"$`\\\r')
