"""Writes the kernels of `opencl_cxx` as SPIR-V, since OpenCL C has no program-scope pipes."""

from collections.abc import Collection

from clcts.harness import BuiltIn, Bytes, Op, SpirvModule

from .ends import DONE, REFUSED, WRONG

_PIPES, _GENERIC_POINTER, _PIPE_STORAGE = 17, 38, 60
_GENERIC = 8
_OPENCL_C_2_0 = 3, 200000
_SCOPES = {"work_group": 2, "sub_group": 3}


def pipe_module(
    mode: str, address_bits: int, storage: int | None, asking: Collection[str], stripped: bool
) -> Bytes:
    """Kernels `write_packets` and `read_packets`.

    With `storage`, they ignore their pipe argument and use a program-scope pipe of that capacity.
    The ends in `asking` note the pipe's maximum. `stripped` leaves out the source language.
    """
    m = SpirvModule(address_bits, [_GENERIC_POINTER, _PIPES, *([_PIPE_STORAGE] if storage else [])])
    if not stripped:
        m.emit(Op.Source, *_OPENCL_C_2_0, section="debug")
    kept = None
    if storage:
        kind = m.type(Op.TypePipeStorage)
        kept = m.value(Op.ConstantPipeStorage, kind, 4, 4, storage, section="globals")
    for name in ("write", "read"):
        types = m.type(Op.TypePipe, name == "write"), *[m.global_uints] * 3
        with m.kernel(f"{name}_packets", *types) as parameters:
            _body(m, parameters, mode, name == "write", kept, name in asking)
    return m.words(0x00010100 if storage else 0x00010000)


def _body(
    m: SpirvModule, parameters: list[int], mode: str, writes: bool, storage: int | None, asks: bool
) -> None:
    """Each write opcode, and the write-only qualifier, is its read counterpart plus one."""
    pipe, data, status, maximum = parameters
    pipe_type, pointer = m.type(Op.TypePipe, writes), m.global_uints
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
