"""The atomic instructions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from clcts.harness import (
    DOUBLE,
    FLOAT,
    UCHAR,
    UINT,
    ULONG,
    Element,
    Fixture,
    Info,
    MemFlags,
    Operation,
    Tag,
    Updates,
    axes,
    integer,
)
from clcts.harness.support import Member

from . import suite
from .building import ITEM, Modules, at, built_in, cast, frame, table
from .integers import as_number
from .snippets import snippet

GROUPS, GROUP_ITEMS = 11, 37
_BARRIER = "OpControlBarrier Workgroup Workgroup Ordered|WorkgroupMemory|CrossWorkgroupMemory"
_IF_FIRST = f"""{{{{
OpBranchConditional (OpIEqual %bool {built_in("LocalInvocationId")} %uint:0) %first %others
%first:
{{}}
OpBranch %others
%others:
}}}}
""".format
_HEAD = f"""\
kernel $name (%uint %part) (%global_$scalar %cells) (%global_uint %places) \\
    (%global_$scalar %operands) (%global_$scalar %olds) {{
{ITEM}
%x = OpLoad %$scalar {at("$scalar", "%operands")}
%cell = {at("$scalar", "%cells", f"(OpLoad %uint {at('uint', '%places')})")}
"""
_TILE = "%p = OpVariable %local_$scalar Workgroup\n"
# The lines that make `%p` point to the cell, and those that end the kernel.
_SPACES = {
    "global": ("%p = OpCopyObject %global_$scalar %cell\n", ""),
    "local": (
        f"{_TILE}{_IF_FIRST('OpStore %p (OpLoad %$scalar %cell)')}{_BARRIER}\n",
        f"{_BARRIER}\n{_IF_FIRST('OpStore %cell (OpLoad %$scalar %p)')}",
    ),
    "generic": ("%p = OpPtrCastToGeneric %generic_$scalar %cell\n", ""),
}
_ORDERS = {
    "relaxed": ("Relaxed", ()),
    "acq_rel": ("AcquireRelease|WorkgroupMemory|CrossWorkgroupMemory", ("order_acq_rel",)),
    "seq_cst": ("SequentiallyConsistent|WorkgroupMemory|CrossWorkgroupMemory", ("order_seq_cst",)),
}
_ADDING_BY_EXCHANGE = """
    OpBranch %retry
    %retry:
    %guess = OpPhi %$scalar %$scalar:0 %start %old %retry
    %old = Op{name} %$scalar %p Widest {order} Relaxed (OpIAdd %$scalar %guess %x) %guess
    OpBranchConditional (OpIEqual %bool %old %guess) %done %retry
    %done:"""


@dataclass(frozen=True)
class Update:
    """It does one of the harness's operations. If it `steps`, the operand is always 1."""

    name: str
    operation: str
    steps: bool = False

    @property
    def label(self) -> str:
        return self.name.lower()

    def text(self, order: str) -> str:
        if "Compare" in self.name:
            return _ADDING_BY_EXCHANGE.format(name=self.name, order=order)
        return f"%old = Op{self.name} %$scalar %p Widest {order} {'' if self.steps else '%x'}"


UPDATES = [
    Update("AtomicExchange", "exchange"),
    Update("AtomicCompareExchange", "add"),
    Update("AtomicIIncrement", "add", steps=True),
    Update("AtomicIDecrement", "sub", steps=True),
    *(Update(f"AtomicI{name}", name.lower()) for name in ("Add", "Sub")),
    *(Update(f"Atomic{sign}{name}", name.lower()) for sign in "SU" for name in ("Min", "Max")),
    *(Update(f"Atomic{name}", name.lower()) for name in ("And", "Or", "Xor")),
    Update("AtomicCompareExchangeWeak", "add"),
]
FLOAT_UPDATES = [Update(f"AtomicF{name}EXT", name.lower()) for name in ("Add", "Min", "Max")]


def _needs(scalar: Element, space: str, order: str = "relaxed") -> list[str]:
    needs = ["atomics_64"] if scalar is ULONG else []
    return [*needs, *(["generic"] if space == "generic" else []), *_ORDERS[order][1]]


def _member(update: Update, scalar: Element, space: str, order: str = "relaxed") -> Member:
    text = f"{update.text(_ORDERS[order][0])}\nOpStore {at('$scalar', '%olds')} %old"
    needs, (before, after) = _needs(scalar, space, order), _SPACES[space]
    if scalar.dtype.kind == "f":
        kind = "Add" if update.operation == "add" else "MinMax"
        text = f"OpCapability AtomicFloat{8 * scalar.size}{kind}EXT\n{text}"
        needs.append("cl_ext_float_atomics")
    # The weak exchange is gone after SPIR-V 1.3, and in the oldest version it is a kernel apart.
    head = _HEAD + before + ("; weak\n" if update.name.endswith("Weak") else "")
    return Member(
        text.replace("$scalar", scalar.c_name),
        frame(head, needs, after.replace("$scalar", scalar.c_name)),
        needs,
    )


def _check(
    t: Fixture, modules: Modules, update: Update, scalar: Element, space: str, *order: str
) -> None:
    """Work-groups share cells only where the scope is the device's."""
    case, kind = (update, scalar, space, *order), scalar
    if scalar.dtype.kind != "f":
        kind = integer(scalar.size, update.name.startswith("AtomicS"))
    with modules.running(t, *case) as kernel:
        grid = t.grid(kernel, (GROUP_ITEMS,), (GROUPS,))
        count, places = len(grid), grid.groups.team.astype(np.uint32)
        if space != "local" and (t.device.has("scope_device") or not t.device.has("opencl_2_0")):
            places = t.array(UINT, count) % 3
        initial, operands = (
            t.operands(kind, n, update.operation, count + 1) for n in (GROUPS, count)
        )
        operands = np.ones_like(operands) if update.steps else operands
        arrays = initial, places, operands, ~operands.view(f"u{kind.size}")
        cells, *inputs, olds = (t.buffer(MemFlags.COPY_HOST_PTR, holding=x) for x in arrays)
        t.queue.launch(
            kernel, [modules.place(*case), cells, *inputs, olds], grid.items, local=grid.local
        )
        updates = Updates(
            initial, [f"Op{update.name}"], [update.operation], places[None], operands[None]
        )
        t.expect_history(updates, t.read(olds, operands), t.read(cells, initial))


_CASES = axes(scalar=(UINT, ULONG), space=list(_SPACES), order=list(_ORDERS))
INTEGERS = Modules(_member, apart=["scalar", "space"], most=32, update=UPDATES, **_CASES.axes)
_STEPS = {"inc": UPDATES[2], "dec": UPDATES[3]}
STEPS = Modules(_member, apart=[], update=_STEPS, scalar=[UINT], space=["global"])
FLOATS = Modules(
    _member, most=1, update=FLOAT_UPDATES, scalar=(FLOAT, DOUBLE), space=("global", "local")
)


@suite.test(Tag.KHRONOS, each=_STEPS, name="test_op_atomic_{}_global", effort=30)
def counts(t: Fixture, update: Update) -> None:
    """Each work-item gets a value of its own, and no step is lost."""
    _check(t, STEPS, update, UINT, "global")


@suite.test(each=UPDATES, name="test_core_{}", cases=_CASES, effort=10)
def updates(t: Fixture, update: Update, scalar: Element, space: str, order: str) -> None:
    """The updates happen one at a time, and each returns what it found."""
    if update.name.endswith("Weak") and t.device.spirv_versions[0] > "1.3":
        t.skip("no version that the device lists has this instruction")
    _check(t, INTEGERS, update, scalar, space, order)


@suite.test(
    each=FLOAT_UPDATES,
    name="test_core_{}",
    cases=axes(scalar=(FLOAT, DOUBLE), space=("global", "local")),
    needs=["cl_ext_float_atomics"],
    effort=50,
)
def float_updates(t: Fixture, update: Update, scalar: Element, space: str) -> None:
    """The updates happen one at a time, and each returns what it found."""
    name = f"DEVICE_{'SINGLE' if scalar is FLOAT else 'DOUBLE'}_FP_ATOMIC_CAPABILITIES_EXT"
    bit = (2 if update.operation == "add" else 4) << (16 if space == "local" else 0)
    if not t.query(t.device_id, Info[name]) & bit:
        t.skip("the device lacks this atomic operation")
    _check(t, FLOATS, update, scalar, space)


def _alone(
    text: str,
    scalar: Element,
    space: str,
    results: list[Element],
    model: Callable[..., Any],
    **fields: Any,
) -> Operation:
    """On a cell that is the work-item's own."""
    base = "%mine" if space == "local" else "%own"
    room: dict[str, Any] = {"shared" if space == "local" else "spare": 8}
    pointer = f"%p = {cast(scalar.c_name, base, space)}\n"
    text = pointer + text.replace("$scalar", scalar.c_name)
    return snippet([scalar] * 3, text, results, model, **room, **fields)


def _load_and_store(scalar: Element, space: str, order: str) -> Operation:
    store, load = (_ORDERS[order][0].replace("AcquireRelease", x) for x in ("Release", "Acquire"))
    text = f"""
        OpStore %p %x
        %first = OpAtomicLoad %$scalar %p Widest {load}
        OpAtomicStore %p Widest {store} %y
        OpCopyObject %$scalar %first
        OpLoad %$scalar %p Volatile"""
    needs = tuple(_needs(scalar, space, order))
    return _alone(text, scalar, space, [scalar] * 2, lambda x, y, z: [x, y], needs=needs)


def _compare(scalar: Element, space: str, order: str) -> Operation:
    """Half of the comparators are equal, and the others differ in one bit."""
    text = f"""
        OpStore %p %x
        %old = OpAtomicCompareExchange %$scalar %p Widest {_ORDERS[order][0]} Relaxed %y %z
        OpCopyObject %$scalar %old
        OpLoad %$scalar %p Volatile"""
    return _alone(
        text, scalar, space, [scalar] * 2, lambda x, y, z: [x, np.where(x == z, y, x)],
        valid=lambda x, y, z: [x, y, x ^ (z >> 1 & 1) << y % (8 * scalar.size)],
        needs=tuple(_needs(scalar, space, order)),
    )  # fmt: skip


def _flag(space: str, order: str) -> Operation:
    semantics = _ORDERS[order][0]
    clear = f"OpAtomicFlagClear %p Widest {semantics.replace('AcquireRelease', 'Release')}"
    test = f"OpAtomicFlagTestAndSet %bool %p Widest {semantics}"
    lines = [clear, f"%a = {test}", f"%b = {test}", clear, f"%c = {test}"]
    lines += (as_number(f"OpCopyObject %bool %{x}", 1) for x in "abc")
    needs = "opencl_2_0", *_needs(UINT, space, order)
    return _alone("\n".join(lines), UINT, space, [UCHAR] * 3, lambda *x: [0, 1, 0], needs=needs)


_OWN_SPACES = ("global", "local")
table(
    "core",
    {"AtomicLoad_and_AtomicStore": _load_and_store, "AtomicCompareExchange_alone": _compare},
    "Without a rival, it finds and leaves the values that it must.",
    scalar=(UINT, ULONG),
    space=_OWN_SPACES,
    order=list(_ORDERS),
)
table(
    "core",
    {"AtomicFlagTestAndSet": _flag},
    "A flag is found clear once after each OpAtomicFlagClear.",
    space=_OWN_SPACES,
    order=list(_ORDERS),
)
