"""Writes SPIR-V, for the tests that need it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum

from clcts.harness.values.data import Bytes, uints


class Op(IntEnum):
    Source = 3
    MemoryModel = 14
    EntryPoint = 15
    Capability = 17
    TypeVoid = 19
    TypeBool = 20
    TypeInt = 21
    TypeVector = 23
    TypePointer = 32
    TypeFunction = 33
    TypeReserveId = 36
    TypePipe = 38
    Constant = 43
    SpecConstantTrue = 48
    SpecConstant = 50
    Function = 54
    FunctionParameter = 55
    FunctionEnd = 56
    Variable = 59
    Load = 61
    Store = 62
    InBoundsPtrAccessChain = 70
    Decorate = 71
    CompositeExtract = 81
    UConvert = 113
    PtrCastToGeneric = 121
    IAdd = 128
    ISub = 130
    IMul = 132
    Select = 169
    IEqual = 170
    SLessThan = 177
    BitwiseOr = 197
    BitwiseAnd = 199
    Label = 248
    BranchConditional = 250
    Return = 253
    ReadPipe = 274
    ReservedReadPipe = 276
    ReserveReadPipePackets = 278
    CommitReadPipe = 280
    IsValidReserveId = 282
    GetMaxPipePackets = 284
    GroupReserveReadPipePackets = 285
    GroupCommitReadPipe = 287
    TypePipeStorage = 322
    ConstantPipeStorage = 323
    CreatePipeFromPipeStorage = 324


class BuiltIn(IntEnum):
    WorkgroupSize = 25
    LocalInvocationId = 27
    GlobalInvocationId = 28
    SubgroupSize = 36
    SubgroupLocalInvocationId = 41


_MAGIC = 0x07230203
_ADDRESSES, _LINKAGE, _KERNEL, _INT64 = 4, 5, 6, 11
_INPUT, _CROSS_WORKGROUP = 1, 5
_BUILT_IN, _CONSTANT, _LINKED_AS, _IMPORT = 11, 22, 41, 1
_SECTIONS = ("header", "entry points", "debug", "decorations", "globals", "code")


def _string(text: str) -> list[int]:
    data = text.encode() + bytes(4 - len(text) % 4)
    return [int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4)]


class SpirvModule:
    """Collects instructions by section. Types and constants are declared once."""

    def __init__(self, address_bits: int, capabilities: Sequence[int] = ()) -> None:
        self._sections: dict[str, list[int]] = defaultdict(list)
        self._declared: dict[tuple[int, ...], int] = {}
        self._last_id = 0
        self.built_ins: dict[int, int] = {}
        self.uint = self.type(Op.TypeInt, 32, 0)
        self.size_t = self.type(Op.TypeInt, address_bits, 0)
        self.truth = self.type(Op.TypeBool)
        self.global_uints = self.type(Op.TypePointer, _CROSS_WORKGROUP, self.uint)
        wide = [_INT64] if address_bits == 64 else []
        for capability in _ADDRESSES, _LINKAGE, _KERNEL, *wide, *capabilities:
            self.emit(Op.Capability, capability, section="header")
        self.emit(Op.MemoryModel, address_bits // 32, 2, section="header")

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def emit(self, op: int, *operands: int, section: str = "code") -> None:
        self._sections[section] += [(len(operands) + 1) << 16 | op, *operands]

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

    def number(self, number: int) -> int:
        key = Op.Constant, number
        if key not in self._declared:
            self._declared[key] = self.value(Op.Constant, self.uint, number, section="globals")
        return self._declared[key]

    def built_in(self, which: BuiltIn) -> int:
        """Its first component, as a `uint`."""
        scalar = which in (BuiltIn.SubgroupSize, BuiltIn.SubgroupLocalInvocationId)
        kind = self.uint if scalar else self.type(Op.TypeVector, self.size_t, 3)
        if which not in self.built_ins:
            pointer = self.type(Op.TypePointer, _INPUT, kind)
            variable = self.value(Op.Variable, pointer, _INPUT, section="globals")
            self.emit(Op.Decorate, variable, _BUILT_IN, which, section="decorations")
            self.emit(Op.Decorate, variable, _CONSTANT, section="decorations")
            name = _string(f"__spirv_BuiltIn{which.name}")
            self.emit(Op.Decorate, variable, _LINKED_AS, *name, _IMPORT, section="decorations")
            self.built_ins[which] = variable
        loaded = self.value(Op.Load, kind, self.built_ins[which])
        if scalar:
            return loaded
        first = self.value(Op.CompositeExtract, self.size_t, loaded, 0)
        return first if self.size_t == self.uint else self.value(Op.UConvert, self.uint, first)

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
        used = self.built_ins.values()
        self.emit(Op.EntryPoint, 6, function, *_string(name), *used, section="entry points")

    def return_unless(self, condition: int) -> None:
        go_on, stop = self.new_id(), self.new_id()
        self.emit(Op.BranchConditional, condition, go_on, stop)
        self.emit(Op.Label, stop)
        self.emit(Op.Return)
        self.emit(Op.Label, go_on)

    def words(self, version: int) -> Bytes:
        body = [word for name in _SECTIONS for word in self._sections[name]]
        return uints([_MAGIC, version, 0, self._last_id + 1, 0, *body])
