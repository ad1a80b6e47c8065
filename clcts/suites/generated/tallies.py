"""Atomic updates whose result does not depend on their order, and sub-group functions whose result
does not depend on which items form a sub-group."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from . import expressions as e
from .datatypes import GLOBAL, UINT
from .expressions import Expression, Place
from .machine import Machine
from .operands import Operands
from .statements import Functions, Statement, scoped

# Each has a row of `out` to itself, since two of them would not commute.
OPERATIONS: dict[str, np.ufunc] = {
    "add": np.add,
    "min": np.minimum,
    "max": np.maximum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
REDUCTIONS = ("add", "min", "max")
_GROUP_OPCODES = {"add": "IAdd", "min": "UMin", "max": "UMax"}
_LANE = "(OpLoad %uint %SubgroupLocalInvocationId)"
# No launch has fewer items, and so no row has fewer cells.
CELLS = 3


@dataclass(frozen=True, eq=False)
class Tally(Statement):
    """An atomic update of a word. With a `collective`, one item makes it for all its sub-group."""

    operation: str
    cell: Place
    source: Expression
    collective: str = ""

    def lines(self) -> list[str]:
        call = f"atomic_{self.operation}(&{self.cell}, {{}});".format
        if not self.collective:
            return [call(self.source.text)]
        together = f"sub_group_{self.collective}_{self.operation}({self.source.text})"
        lane = "0" if self.collective == "reduce" else "get_sub_group_size() - 1"
        return [
            f"{{ uint all = {together}; if (get_sub_group_local_id() == {lane}) {call('all')} }}"
        ]

    def code(self) -> list[str]:
        name = _GROUP_OPCODES.get(self.operation, self.operation.title())
        update = f"OpAtomic{name} %uint {self.cell.pointer} Device Relaxed"
        if not self.collective:
            return [f"{update} {self.source.code}"]
        last = "(OpISub %uint (OpLoad %uint %SubgroupSize) %uint:1)"
        way, lane = (
            ("Reduce", "%uint:0") if self.collective == "reduce" else ("InclusiveScan", last)
        )
        return scoped(
            f"%all = OpGroup{name} %uint Subgroup {way} {self.source.code}",
            f"OpBranchConditional (OpIEqual %bool {_LANE} {lane}) %leader %end",
            *("%leader:", f"{update} %all", "OpBranch %end", "%end:"),
        )

    def run(self, m: Machine, functions: Functions) -> None:
        memory = m.memory[GLOBAL]
        words, values = memory.cells.astype(np.uint32), self.source.value(m)[m.active]
        OPERATIONS[self.operation].at(words, self.cell.address(m)[m.active], values)
        memory.cells = words.astype(np.int64)


def tally(operands: Operands, rows: dict[str, Place], by_sub_group: bool) -> Statement:
    """`rows` has a pointer to the words of each operation."""
    rng, uniform = operands.rng, operands.only_uniform()
    operation = rng.choice(["add", *(REDUCTIONS if by_sub_group else OPERATIONS)])
    # A compiler may merge the updates of a sub-group where their address or value is uniform.
    chooser = uniform if by_sub_group or rng.random() < 0.6 else operands
    cell = e.element(rows[operation], chooser.below(CELLS, rng.choice((-1, 0))))
    source = (uniform if rng.random() < 0.25 else operands).value(UINT, rng.randint(0, 2))
    if operation in ("and", "or"):  # with any more bits, the word would soon have all or none
        bit = e.shift("<<", e.constant(1, UINT), e.binary("%", source, e.constant(7, UINT)))
        bit = e.shift("<<", bit, e.constant(rng.randrange(26)))
        source = bit if operation == "or" else e.binary("^", bit, e.constant(2**32 - 1, UINT))
    collective = rng.choice(("reduce", "scan_inclusive")) if by_sub_group else ""
    if collective and "sub_group_size" in operands.avoided:
        collective = "reduce"
    return Tally(operation, cell, source, collective)


def unchanged(operands: Operands) -> Expression:
    """A value that has been through sub-group functions, and is as it was."""
    own, common = operands.value(UINT, 1), operands.only_uniform().value(UINT, 1)
    scans = f"sub_group_scan_inclusive_add({own.text}) - sub_group_scan_exclusive_add({own.text})"
    led = f"get_sub_group_local_id() ? {own} : {common}"
    is_odd = e.binary("&", common, e.constant(1, UINT))
    sums = (f"(OpGroupIAdd %uint Subgroup {x}clusiveScan {own.code})" for x in ("In", "Ex"))
    difference = f"(OpISub %uint {' '.join(sums)})"
    first = f"(OpSelect %uint (OpINotEqual %bool {_LANE} %uint:0) {own.code} {common.code})"
    vote = f"(OpSelect %uint (OpGroup{{}} %bool Subgroup {is_odd.truth}) %uint:1 %uint:0)".format
    text, code, value = operands.rng.choice(
        [
            (scans, difference, own),
            (scans, difference, own),
            (
                f"sub_group_broadcast({led}, 0)",
                f"(OpGroupBroadcast %uint Subgroup {first} %uint:0)",
                common,
            ),
            (
                f"sub_group_reduce_max({common.text})",
                f"(OpGroupUMax %uint Subgroup Reduce {common.code})",
                common,
            ),
            (f"(uint)!!sub_group_any({is_odd.text})", vote("Any"), is_odd),
            (f"(uint)!!sub_group_all({is_odd.text})", vote("All"), is_odd),
        ]
    )
    return Expression(UINT, text, code, value.value, needs_brackets=True)
