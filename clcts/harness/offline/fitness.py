"""Whether a compiler's module is one that the device must take."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from clcts.harness.cl.device import DeviceInfo
from clcts.harness.values.spirv.grammar import CAPABILITIES, Op
from clcts.harness.values.spirv.module import MAGIC, enumerant

_HEADER_WORDS = 5
_LINKAGE = enumerant("Decoration", "LinkageAttributes")
_IMPORT = enumerant("LinkageType", "Import")
_CONSTANTS = Op.Constant, Op.ConstantNull, Op.SpecConstant, Op.SpecConstantOp
# A capability that others imply, and so need not be listed.
_IMPLIED = {"GroupNonUniform"}


def _text(words: list[int]) -> str:
    return np.array(words, "<u4").tobytes().split(b"\0")[0].decode(errors="replace")


def _instructions(words: list[int]) -> Iterator[tuple[int, list[int]]]:
    at = _HEADER_WORDS
    while at < len(words):
        count = words[at] >> 16
        if not 0 < count <= len(words) - at:
            raise ValueError
        yield words[at] & 0xFFFF, words[at + 1 : at + count]
        at += count


def objection_to(module: bytes, device: DeviceInfo, offered: Collection[str]) -> str:
    """Empty if there is none. `offered` names the capabilities and extensions that it takes."""
    words = np.frombuffer(module, np.uint32, len(module) // 4).tolist()
    if len(module) % 4 or len(words) <= _HEADER_WORDS or words[0] != MAGIC:
        return "it is not SPIR-V"
    if (version := f"{words[1] >> 16}.{words[1] >> 8 & 0xFF}") not in device.spirv_versions:
        return f"the device does not list SPIR-V {version}"
    try:
        instructions = list(_instructions(words))
    except ValueError:
        return "it is cut short"
    imports, constants = {}, set()
    for op, operands in instructions:
        if op == Op.Capability and operands:
            name = CAPABILITIES.get(operands[0], (str(operands[0]),))[0]
            if name not in offered and name not in _IMPLIED:
                return f"the device need not have the capability {name}"
        elif op == Op.Extension and (name := _text(operands)).startswith("SPV_"):
            if name not in offered:
                return f"the device need not have {name}"
        elif op == Op.MemoryModel and operands[:1] != [device.address_bits // 32]:
            return f"the device's addresses have {device.address_bits} bits"
        elif op == Op.Decorate and operands[1:2] == [_LINKAGE] and operands[-1] == _IMPORT:
            imports[operands[0]] = _text(operands[2:])
        elif op in _CONSTANTS and operands[1:]:
            constants.add(operands[1])
        elif op == Op.GroupNonUniformBroadcast and version < "1.5":
            if operands[-1:] and operands[-1] not in constants:  # older validators miss this
                return "a broadcast from a lane that is no constant needs SPIR-V 1.5"
        elif op == Op.FunctionCall and operands[2:] and operands[2] in imports:
            return f"it calls {imports[operands[2]]}, which it does not define"
    return ""
