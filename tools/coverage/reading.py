"""The names and the traits in OpenCL C, and in a SPIR-V module."""

import re
import struct
from functools import lru_cache

from clcts.harness.values.spirv.grammar import STD, Op

from .specification import BUILT_INS, STD_PREFIX

_MAGIC, _HEADER_WORDS = 0x07230203, 5
_OPCODES = {int(op): f"Op{op.name}" for op in Op}
_STD_NAMES = {number: name for name, (number, _) in STD.items()}
_TAKE_A_CHOICE = Op.Capability, Op.ExecutionMode, Op.Decorate

_NOT_CODE = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.S)
_KERNEL = re.compile(r"\b(?:__)?kernel\b[^;{#]*?\bvoid\s+(\w+)\s*\([^;{#]*\{")
_WORD = re.compile(r"([A-Za-z_]\w*)(\s*\()?")
_TRAIT = re.compile(
    r"""\b(?:u?(?:char|short|int|long)\d* | (?:half|float|double)\d* | bool | image\w+_t
        | sampler_t | atomic_\w+ | memory_\w+ | CLK_\w+ | __\w+
        | struct | union | enum | switch | goto | while | for | do | break | continue | sizeof
        | volatile | restrict | static | local | constant | private | pipe | read_write)\b
    | <<=? | >>=? | && | \|\| | \+\+ | -- | [-+*/%&|^<>=!]= | -> | [-*/%&|^~!?]""",
    re.X,
)


def _without_other_kernels(text, kept):
    parts, place = [], 0
    while head := _KERNEL.search(text, place):
        depth, end = 1, len(text)
        for brace in re.compile("[{}]").finditer(text, head.end()):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                end = brace.end()
                break
        is_called = len(re.findall(rf"\b{head[1]}\b", text)) > 1
        parts.append(text[place : end if head[1] in kept or is_called else head.start()])
        place = end
    return "".join([*parts, text[place:]])


@lru_cache(256)
def words_of_text(text, kernels=frozenset()):
    """If any `kernels` are named, the others do not count. A plain word such as `step` may be a
    variable, so it counts only where it is called."""
    text = _NOT_CODE.sub(" ", text)
    if kernels and any(head[1] in kernels for head in _KERNEL.finditer(text)):
        text = _without_other_kernels(text, kernels)
    words = {word for word, call in _WORD.findall(text) if call or "_" in word}
    names = words & BUILT_INS.keys()
    names |= {BUILT_INS[name] for name in names}
    names.update(re.findall(r"#\s*pragma\s+OPENCL\s+EXTENSION\s+(cl_\w+)", text))
    return names, set(_TRAIT.findall(text))


def words_of_module(data):
    """As far as it is well formed. An extended instruction counts only if it is of OpenCL.std."""
    words = struct.unpack(f"={len(data) // 4}I", data[: len(data) // 4 * 4])
    names, traits, std = set(), set(), None
    place = _HEADER_WORDS if words[:1] == (_MAGIC,) else len(words)
    while place < len(words) and 0 < (count := words[place] >> 16) <= len(words) - place:
        op, operands = words[place] & 0xFFFF, words[place + 1 : place + count]
        text = data[4 * place + 4 : 4 * (place + count)]
        names.update([_OPCODES[op]] if op in _OPCODES else [])
        if op == Op.Extension:
            names.add(text.partition(b"\0")[0].decode("latin-1"))
        elif op == Op.ExtInstImport and text[4:].startswith(b"OpenCL.std\0"):
            std = operands[0]
        elif op == Op.ExtInst and count > 4 and operands[2] == std and operands[3] in _STD_NAMES:
            names.add(STD_PREFIX + _STD_NAMES[operands[3]])
        elif op in _TAKE_A_CHOICE:
            traits.add((op, *operands[op != Op.Capability :][:1]))
        place += count
    return names, traits
