"""Writes the kernels of `opencl_cxx` as SPIR-V, since OpenCL C has no program-scope pipes."""

from collections import defaultdict
from collections.abc import Collection
from enum import IntEnum

from clcts.harness import Bytes, uints

from .ends import DONE, REFUSED, WRONG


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
_ADDRESSES, _LINKAGE, _KERNEL, _INT64, _PIPES = 4, 5, 6, 11, 17
_GENERIC_POINTER, _PIPE_STORAGE = 38, 60
_INPUT, _CROSS_WORKGROUP, _GENERIC = 1, 5, 8
_BUILT_IN, _CONSTANT, _LINKED_AS, _IMPORT = 11, 22, 41, 1
_OPENCL_C_2_0 = 3, 200000
_SCOPES = {"work_group": 2, "sub_group": 3}
_SECTIONS = ("header", "entry points", "debug", "decorations", "globals", "code")


def _string(text: str) -> list[int]:
    data = text.encode() + bytes(4 - len(text) % 4)
    return [int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4)]


class _Module:
    """Collects instructions by section. Types and constants are declared once."""

    def __init__(self, address_bits: int) -> None:
        self._sections: dict[str, list[int]] = defaultdict(list)
        self._declared: dict[tuple[int, ...], int] = {}
        self._last_id = 0
        self.built_ins: dict[int, int] = {}
        self.uint = self.type(Op.TypeInt, 32, 0)
        self.size_t = self.type(Op.TypeInt, address_bits, 0)
        self.truth = self.type(Op.TypeBool)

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

    def return_unless(self, condition: int) -> None:
        go_on, stop = self.new_id(), self.new_id()
        self.emit(Op.BranchConditional, condition, go_on, stop)
        self.emit(Op.Label, stop)
        self.emit(Op.Return)
        self.emit(Op.Label, go_on)

    def words(self, version: int) -> Bytes:
        body = [word for name in _SECTIONS for word in self._sections[name]]
        return uints([_MAGIC, version, 0, self._last_id + 1, 0, *body])


def pipe_module(
    mode: str, address_bits: int, storage: int | None, asking: Collection[str], stripped: bool
) -> Bytes:
    """Kernels `write_packets` and `read_packets`.

    With `storage`, they ignore their pipe argument and use a program-scope pipe of that capacity.
    The ends in `asking` note the pipe's maximum. `stripped` leaves out the source language.
    """
    m = _Module(address_bits)
    capabilities = [_ADDRESSES, _LINKAGE, _KERNEL, _GENERIC_POINTER, _PIPES]
    capabilities += [_INT64] if address_bits == 64 else []
    capabilities += [_PIPE_STORAGE] if storage else []
    for capability in capabilities:
        m.emit(Op.Capability, capability, section="header")
    m.emit(Op.MemoryModel, address_bits // 32, 2, section="header")
    if not stripped:
        m.emit(Op.Source, *_OPENCL_C_2_0, section="debug")
    kept = None
    if storage:
        kind = m.type(Op.TypePipeStorage)
        kept = m.value(Op.ConstantPipeStorage, kind, 4, 4, storage, section="globals")
    for name in ("write", "read"):
        function = _kernel(m, mode, name == "write", kept, name in asking)
        label = _string(f"{name}_packets")
        m.emit(Op.EntryPoint, 6, function, *label, *m.built_ins.values(), section="entry points")
    return m.words(0x00010100 if storage else 0x00010000)


def _kernel(m: _Module, mode: str, writes: bool, storage: int | None, asks: bool) -> int:
    """Each write opcode, and the write-only qualifier, is its read counterpart plus one."""
    void, pipe_type = m.type(Op.TypeVoid), m.type(Op.TypePipe, writes)
    pointer = m.type(Op.TypePointer, _CROSS_WORKGROUP, m.uint)
    parameters = (pipe_type, pointer, pointer, pointer)
    function = m.value(Op.Function, void, 0, m.type(Op.TypeFunction, void, *parameters))
    pipe, data, status, maximum = (m.value(Op.FunctionParameter, kind) for kind in parameters)
    m.emit(Op.Label, m.new_id())
    if storage:
        pipe = m.value(Op.CreatePipeFromPipeStorage, pipe_type, storage)
    zero, one, packet = m.number(0), m.number(1), (m.number(4), m.number(4))

    def compute(op: int, *operands: int) -> int:
        return m.value(op, m.uint, *operands)

    def at(array: int, index: int) -> int:
        return m.value(Op.InBoundsPtrAccessChain, pointer, array, index)

    def generic(index: int) -> int:
        kind = m.type(Op.TypePointer, _GENERIC, m.uint)
        return m.value(Op.PtrCastToGeneric, kind, at(data, index))

    def status_of(result: int, otherwise: int) -> int:
        succeeded = m.value(Op.IEqual, m.truth, result, zero)
        return compute(Op.Select, succeeded, m.number(DONE), otherwise)

    item = m.built_in(BuiltIn.GlobalInvocationId)
    if asks:
        m.emit(Op.Store, at(maximum, item), compute(Op.GetMaxPipePackets, pipe, *packet))
    items = [item]
    if mode == "pairs":
        m.return_unless(m.value(Op.IEqual, m.truth, compute(Op.BitwiseAnd, item, one), zero))
        items.append(compute(Op.IAdd, item, one))
    waiting = compute(Op.BitwiseAnd, compute(Op.Load, at(status, item)), one)
    m.return_unless(m.value(Op.IEqual, m.truth, waiting, one))

    def report(outcome: int) -> None:
        for index in items:
            m.emit(Op.Store, at(status, index), outcome)

    if mode == "plain":
        result = compute(Op.ReadPipe + writes, pipe, generic(item), *packet)
        negative = m.value(Op.SLessThan, m.truth, result, zero)
        report(status_of(result, compute(Op.Select, negative, m.number(REFUSED), m.number(WRONG))))
    else:
        scope: list[int] = []
        reserve, commit = Op.ReserveReadPipePackets, Op.CommitReadPipe
        count, lanes = m.number(2), [zero, one]
        if mode in _SCOPES:
            scope = [m.number(_SCOPES[mode])]
            reserve, commit = Op.GroupReserveReadPipePackets, Op.GroupCommitReadPipe
            whole = mode == "work_group"
            count = m.built_in(BuiltIn.WorkgroupSize if whole else BuiltIn.SubgroupSize)
            lanes = [
                m.built_in(
                    BuiltIn.LocalInvocationId if whole else BuiltIn.SubgroupLocalInvocationId
                )
            ]
        report(m.number(REFUSED))
        held = m.value(reserve + writes, m.type(Op.TypeReserveId), *scope, pipe, count, *packet)
        m.return_unless(m.value(Op.IsValidReserveId, m.truth, held))
        result = zero
        for lane, index in zip(lanes, items, strict=True):
            slot = lane if writes else compute(Op.ISub, compute(Op.ISub, count, one), lane)
            moved = compute(Op.ReservedReadPipe + writes, pipe, held, slot, generic(index), *packet)
            result = compute(Op.BitwiseOr, result, moved)
        m.emit(commit + writes, *scope, pipe, held, *packet)
        report(status_of(result, m.number(WRONG)))
    m.emit(Op.Return)
    m.emit(Op.FunctionEnd)
    return function
