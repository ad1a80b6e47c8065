"""Collects the instructions of a SPIR-V module, and writes its words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from clcts.harness.values.data import Bytes, uints

from .grammar import CAPABILITIES, ENUMERANTS, BuiltIn, Op

# An opcode and its operands.
Instruction: TypeAlias = list[int]

MAGIC = 0x07230203
CAPABILITY_NUMBERS = {name: number for number, (name, _, _) in CAPABILITIES.items()}
# In the order of a module. "debug" has strings and the source language.
_SECTIONS = (
    *("header", "extensions", "imports", "model", "entry points", "modes"),
    *("debug", "names", "processes", "decorations", "globals", "declarations", "code"),
)
# From this version on, an entry point lists all the variables that it uses, and not only inputs.
_WHOLE_INTERFACE = 0x00010400


class Id(int):
    """An operand that is no literal."""


def enumerant(kind: str, name: str) -> int:
    return ENUMERANTS[kind][name][0]


def string(text: str) -> list[int]:
    data = text.encode() + bytes(4 - len(text.encode()) % 4)
    return [int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4)]


def version_word(version: str) -> int:
    major, minor = map(int, version.split("."))
    return major << 16 | minor << 8


def functions_in(code: Sequence[Instruction]) -> list[list[Instruction]]:
    """Each begins with its OpFunction."""
    starts = [at for at, (op, *_) in enumerate(code) if op == Op.Function]
    return [list(code[at:end]) for at, end in zip(starts, [*starts[1:], len(code)], strict=False)]


_INPUT = enumerant("StorageClass", "Input")


class SpirvModule:
    """Collects instructions by section. Types and constants are declared once."""

    def __init__(self, address_bits: int, capabilities: Sequence[int] = ()) -> None:
        self.sections: dict[str, list[Instruction]] = {name: [] for name in _SECTIONS}
        self._declared: dict[tuple[int, ...], int] = {}
        self.last_id = 0
        self.built_ins: dict[int, int] = {}
        self.uint = self.type(Op.TypeInt, 32, 0)
        self.size_t = self.type(Op.TypeInt, address_bits, 0)
        self.truth = self.type(Op.TypeBool)
        space = enumerant("StorageClass", "CrossWorkgroup")
        self.global_uints = self.type(Op.TypePointer, space, self.uint)
        names = "Addresses", "Linkage", "Kernel", *(["Int64"] if address_bits == 64 else [])
        for capability in *(CAPABILITY_NUMBERS[name] for name in names), *capabilities:
            self.once(Op.Capability, capability, section="header")
        model = address_bits // 32, enumerant("MemoryModel", "OpenCL")
        self.emit(Op.MemoryModel, *model, section="model")

    def new_id(self) -> int:
        self.last_id += 1
        return Id(self.last_id)

    def emit(self, op: int, *operands: int, section: str = "code") -> None:
        self.sections[section].append([op, *operands])

    def once(self, op: int, *operands: int, section: str) -> None:
        if [op, *operands] not in self.sections[section]:
            self.emit(op, *operands, section=section)

    def value(self, op: int, kind: int, *operands: int, section: str = "code") -> int:
        result = self.new_id()
        self.emit(op, kind, result, *operands, section=section)
        return result

    def type(self, op: int, *operands: int) -> int:
        key = (op, *operands)
        if key not in self._declared:
            self._declared[key] = self.new_id()
            self.emit(op, self._declared[key], *operands, section="globals")
        return self._declared[key]

    def constant(self, op: int, kind: int, *operands: int) -> int:
        key = (op, kind, *operands)
        if key not in self._declared:
            self._declared[key] = self.value(op, kind, *operands, section="globals")
        return self._declared[key]

    def number(self, number: int) -> int:
        return self.constant(Op.Constant, self.uint, number)

    def input(self, which: BuiltIn) -> tuple[int, int]:
        """A built-in variable, and the type of its value."""
        if which.name.endswith("Mask"):
            kind = self.type(Op.TypeVector, self.uint, 4)
        elif "Subgroup" in which.name or which is BuiltIn.WorkDim:
            kind = self.uint
        elif which in (BuiltIn.GlobalLinearId, BuiltIn.LocalInvocationIndex):
            kind = self.size_t
        else:
            kind = self.type(Op.TypeVector, self.size_t, 3)
        if which not in self.built_ins:
            pointer = self.type(Op.TypePointer, _INPUT, kind)
            self.built_ins[which] = self.value(Op.Variable, pointer, _INPUT, section="globals")
            linkage = *string(f"__spirv_BuiltIn{which.name}"), enumerant("LinkageType", "Import")
            self.decorate(self.built_ins[which], "BuiltIn", which)
            self.decorate(self.built_ins[which], "Constant")
            self.decorate(self.built_ins[which], "LinkageAttributes", *linkage)
        return self.built_ins[which], kind

    def decorate(self, target: int, name: str, *operands: int) -> None:
        decoration = enumerant("Decoration", name)
        self.emit(Op.Decorate, target, decoration, *operands, section="decorations")

    def built_in(self, which: BuiltIn) -> int:
        """Its first component, as a `uint`."""
        variable, kind = self.input(which)
        first = self.value(Op.Load, kind, variable)
        if kind not in (self.uint, self.size_t):
            kind = self.uint if which.name.endswith("Mask") else self.size_t
            first = self.value(Op.CompositeExtract, kind, first, 0)
        return first if kind == self.uint else self.value(Op.UConvert, self.uint, first)

    @contextmanager
    def kernel(self, name: str, *types: int) -> Iterator[list[int]]:
        """The block writes the body, and gets the parameters."""
        void = self.type(Op.TypeVoid)
        function = self.value(Op.Function, void, 0, self.type(Op.TypeFunction, void, *types))
        parameters = [self.value(Op.FunctionParameter, kind) for kind in types]
        self.emit(Op.Label, self.new_id())
        yield parameters
        self.emit(Op.Return)
        self.emit(Op.FunctionEnd)
        self.entry_point(function, name)

    def entry_point(self, function: int, name: str) -> None:
        """`words` adds the variables that it uses."""
        model = enumerant("ExecutionModel", "Kernel")
        self.emit(Op.EntryPoint, model, function, *string(name), section="entry points")

    def return_unless(self, condition: int) -> None:
        go_on, stop = self.new_id(), self.new_id()
        self.emit(Op.BranchConditional, condition, go_on, stop)
        self.emit(Op.Label, stop)
        self.emit(Op.Return)
        self.emit(Op.Label, go_on)

    def _entry_points(self, version: int) -> Iterator[Instruction]:
        def ids(instructions: Sequence[Instruction]) -> set[int]:
            return {word for one in instructions for word in one if isinstance(word, Id)}

        declared = [x for x in self.sections["globals"] if x[0] == Op.Variable]
        listed = [x[2] for x in declared if x[3] == _INPUT or version >= _WHOLE_INTERFACE]
        uses = {one[0][2]: ids(one) for one in functions_in(self.sections["code"])}
        for entry in self.sections["entry points"]:
            reached, unread = set[int](), {entry[2]}
            while unread:
                reached |= unread
                unread = {x for function in unread for x in uses.get(function, ())} - reached
            reached -= ids([entry])
            yield [*entry, *(variable for variable in listed if variable in reached)]

    def words(self, version: int) -> Bytes:
        sections = self.sections | {"entry points": list(self._entry_points(version))}
        body: list[int] = []
        for op, *operands in (one for section in sections.values() for one in section):
            body += [(len(operands) + 1) << 16 | op, *operands]
        return uints([MAGIC, version, 0, self.last_id + 1, 0, *body])
