"""The instructions in which the work-items of a work-group or a sub-group take part together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    FLOAT,
    FLOATS,
    INT,
    INTEGERS,
    UCHAR,
    UINT,
    ULONG,
    Array,
    Element,
    Fixture,
    Tag,
    axes,
    exactly,
)
from clcts.harness.support import NO_PART, GridSizes, Member
from clcts.models.subgroups import ballots
from clcts.models.subgroups import functions as f
from clcts.models.subgroups.functions import KINDS, Model, Modelled
from clcts.models.subgroups.layout import SHAPES, Layout, survey

from . import suite
from .building import Modules, at, built_in, frame, showing
from .kernels import ITEM_OF_GRID, linear

WORK, SUB = "Workgroup", "Subgroup"
CLUSTER = 4
_OPERATIONS = dict(zip(KINDS, ("Reduce", "InclusiveScan", "ExclusiveScan"), strict=True))
_SIGNED, _UNSIGNED = INTEGERS[::2], INTEGERS[1::2]
_MOVED = (*_UNSIGNED, *FLOATS)
_VECTORS = UCHAR.vector(16), FLOAT.vector(2), ballots.BALLOT
_PLACE = " ".join(
    f"(OpLoad %uint %{name})"
    for name in ("SubgroupId", "SubgroupLocalInvocationId", "SubgroupMaxSize")
)
_HEAD = f"""\
kernel $name (%uint %part) (%uint %nth) (%global_uint4 %places) (%global_$element %all_x) \\
    (%global_uint %all_k) (%global_uchar %all_active) (%global_$element %out) {{
{ITEM_OF_GRID}
PLACES
OpBranchConditional (OpIEqual %bool %part %uint:{NO_PART}) %gone %loads
%loads:
%x = OpLoad %$element {at("$element", "%all_x")}
%k = OpLoad %uint {at("uint", "%all_k")}
%result = {at("$element", "%out")}
OpStore %result %x
OpBranchConditional ACTIVE %active %gone
%active:
"""
_TAIL = "OpBranch %gone\n%gone:"
_IS_ACTIVE = f"(OpINotEqual %bool (OpLoad %uchar {at('uchar', '%all_active')}) %uchar:0)"
_GROUP = linear("WorkgroupId", "NumWorkgroups")
_REPORT = f"OpStore {at('uint4', '%places')} (OpCompositeConstruct %uint4 {_GROUP} {_PLACE})"
_IS_SET = "(OpINotEqual %bool %x %int:0)"


@dataclass(frozen=True, eq=False)
class Row:
    """`text` gives a value of the type `%$element` from `%x` and `%k`, in its last line."""

    opcode: str
    form: str
    text: str
    model: Model
    types: Sequence[Element]
    needs: tuple[str, ...] = ()
    shape: GridSizes = SHAPES["101"]

    @property
    def label(self) -> str:
        return f"{self.opcode}_{self.form}"


def _number(truth: str, kind: str = "int") -> str:
    return f"OpSelect %{kind} ({truth}) %{kind}:1 %{kind}:0"


def _clustered(
    model: Callable[..., Modelled], t: Fixture, element: Element, layout: Layout
) -> Modelled:
    if layout.widest < CLUSTER:
        t.skip(f"the sub-groups have fewer than {CLUSTER} items")
    return model(t, element, layout, cluster=CLUSTER)


def _combining(opcode: str, scope: str, operation: str, *needs: str) -> Iterator[Row]:
    """The name of the instruction tells its types."""
    word = opcode.removeprefix("Group").removeprefix("NonUniform")
    types = {"F": FLOATS, "S": _SIGNED, "L": (INT,)}.get(word[0], _UNSIGNED)
    if scope == WORK:
        types = tuple(x for x in types if x.size >= 4 or x in FLOATS)

    def text(operands: str) -> str:
        if operation.startswith("logical"):
            return _number(f"Op{opcode} %bool {scope} {operands.format(_IS_SET)}")
        return f"Op{opcode} %$element {scope} {operands.format('%x')}"

    for kind, name in _OPERATIONS.items():
        model = [*f.combining("", (kind,), operation)][-1].model
        yield Row(opcode, kind, text(f"{name} {{}}"), model, types, needs)
        if kind == "reduce" and "NonUniform" in opcode:
            operands = f"ClusteredReduce {{}} %uint:{CLUSTER}"
            clusters = *needs, "cl_khr_subgroup_clustered_reduce"
            yield Row(
                opcode, "clustered", text(operands), partial(_clustered, model), types, clusters
            )


def _votes(prefix: str, scope: str, *needs: str) -> Iterator[Row]:
    for name, operation in ("All", "logical_and"), ("Any", "logical_or"):
        model = [*f.logical("", operation, "reduce")][-1].model
        text = _number(f"Op{prefix}{name} %bool {scope} {_IS_SET}")
        yield Row(prefix + name, "plain", text, model, (INT,), needs)


_USUAL = {"IAdd": "add", "FAdd": "add"} | {x + y: y.lower() for x in "SUF" for y in ("Min", "Max")}
_FURTHER = {"IMul": "mul", "FMul": "mul"} | {f"Bitwise{x}": x.lower() for x in ("And", "Or", "Xor")}
_FURTHER |= {f"Logical{x}": f"logical_{x.lower()}" for x in ("And", "Or", "Xor")}


def _uniform(scope: str) -> Iterator[Row]:
    yield from _votes("Group", scope)
    for name, operation in _USUAL.items():
        yield from _combining(f"Group{name}", scope, operation)


def _work_rows() -> Iterator[Row]:
    yield from _uniform(WORK)
    for name, operation in _FURTHER.items():
        yield from _combining(
            f"Group{name}KHR", WORK, operation, "cl_khr_work_group_uniform_arithmetic"
        )
    width, height = (built_in("WorkgroupSize", n) for n in (0, 1))
    rows = f"(OpUDiv %uint %k {width})"
    ids = (
        f"(OpUMod %uint %k {width})",
        f"(OpUMod %uint {rows} {height})",
        f"(OpUDiv %uint {rows} {height})",
    )
    for count, shape in enumerate([SHAPES["101"], SHAPES["12x5"], ((3, 2, 7), (2, 3, 3))], 1):
        lanes = " ".join(f"(OpUConvert %size_t {x})" for x in ids[:count])
        place = f"(OpCompositeConstruct %size_t{count} {lanes})" if count > 1 else lanes
        text = f"OpGroupBroadcast %$element {WORK} %x {place}"
        yield Row(
            "GroupBroadcast", f"{count}d", text, f.broadcast, (UINT, ULONG, *FLOATS), shape=shape
        )


def _answer(value: Callable[[Layout], Array]) -> Model:
    return lambda t, element, layout: Modelled(t.array(element, len(layout.grid)), value(layout))


def _neighbour(t: Fixture, element: Element, layout: Layout) -> Modelled:
    teams, x = layout.teams, t.array(element, len(layout.grid))
    other = teams.at((teams.lane + 1) % teams.sizes)
    return Modelled(x, x[other], other)


def _sub_rows() -> Iterator[Row]:
    yield from _uniform(SUB)
    text = f"OpGroupBroadcast %$element {SUB} %x %k"
    yield Row("GroupBroadcast", "plain", text, f.broadcast, (*_MOVED, *_VECTORS))
    barrier = f"OpControlBarrier {SUB} {SUB} Ordered|CrossWorkgroupMemory"
    load = f"OpLoad %uint {at('uint', '%out', '%k')}"
    text = f"{barrier}\n%got = {load}\n{barrier}\nOpCopyObject %uint %got"
    yield Row("ControlBarrier", "plain", text, _neighbour, (UINT,))
    counts = _answer(lambda layout: layout.counts)
    sizes = _answer(lambda layout: layout.teams.sizes)
    for name, model in (
        ("SubgroupSize", sizes),
        ("NumSubgroups", counts),
        ("NumEnqueuedSubgroups", counts),
    ):
        yield Row("built_in", name, f"OpLoad %uint %{name}", model, (UINT,))


@f.moving
def _second_lane(t: Fixture, layout: Layout) -> tuple[Array, Array]:
    return layout.teams.lane, np.ones_like(layout.teams.lane)


def _ballot_rows() -> Iterator[Row]:
    models = {function.name: function.model for function in ballots.functions()}
    each = "(OpCompositeConstruct %uint4 %got %got %got %got)"
    texts = {
        "ballot_nonzero": ("Ballot", f"%uint4 {SUB} (OpINotEqual %bool %k %uint:0)"),
        "inverse_ballot": ("InverseBallot", f"%bool {SUB} %x"),
        "ballot_bit_extract": ("BallotBitExtract", f"%bool {SUB} %x %k"),
        "ballot_bit_count": ("BallotBitCount", f"%uint {SUB} Reduce %x"),
        "ballot_inclusive_scan": ("BallotBitCount", f"%uint {SUB} InclusiveScan %x"),
        "ballot_exclusive_scan": ("BallotBitCount", f"%uint {SUB} ExclusiveScan %x"),
        "ballot_find_lsb": ("BallotFindLSB", f"%uint {SUB} %x"),
        "ballot_find_msb": ("BallotFindMSB", f"%uint {SUB} %x"),
    }
    needs, types = ("cl_khr_subgroup_ballot",), (ballots.BALLOT,)
    for name, (word, operands) in texts.items():
        text = f"OpGroupNonUniform{word} {operands}"
        if not operands.startswith("%uint4"):
            text = f"%got = {_number(text, 'uint') if '%bool' in operands else text}\n{each}"
        form = name.removeprefix("ballot_") if word == "BallotBitCount" else "plain"
        yield Row(f"GroupNonUniform{word}", form, text, models[name], types, needs)
    for name in "Eq", "Ge", "Gt", "Le", "Lt":
        text = f"OpLoad %uint4 %Subgroup{name}Mask"
        yield Row("built_in_mask", name, text, models[f"{name.lower()}_mask"], types, needs)


def _non_uniform_rows() -> Iterator[Row]:
    prefix, vote = "GroupNonUniform", "cl_khr_subgroup_non_uniform_vote"
    yield from _votes(prefix, SUB, vote)
    yield Row(
        f"{prefix}Elect", "plain", _number(f"Op{prefix}Elect %bool {SUB}"), f.elect, (INT,), (vote,)
    )
    text = _number(f"Op{prefix}AllEqual %bool {SUB} %x", "$element")
    yield Row(f"{prefix}AllEqual", "plain", text, f.all_equal, _MOVED, (vote,))
    for name, operation in (_USUAL | _FURTHER).items():
        yield from _combining(
            prefix + name, SUB, operation, "cl_khr_subgroup_non_uniform_arithmetic"
        )
    for name, form, operands, model, extension in (
        ("Broadcast", "plain", "%uint:1", _second_lane, "ballot"),
        ("BroadcastFirst", "plain", "", f.broadcast_first, "ballot"),
        ("Shuffle", "plain", "%k", f.shuffle, "shuffle"),
        ("ShuffleXor", "plain", "%k", f.shuffle_xor, "shuffle"),
        ("ShuffleUp", "plain", "%k", f.shuffle_up, "shuffle_relative"),
        ("ShuffleDown", "plain", "%k", f.shuffle_down, "shuffle_relative"),
        ("RotateKHR", "plain", "%k", f.rotate, "rotate"),
        ("RotateKHR", "clustered", f"%k %uint:{CLUSTER}", partial(_clustered, f.rotate), "rotate"),
    ):
        text = f"Op{prefix}{name} %$element {SUB} %x {operands}"
        types = (*_MOVED, *_VECTORS) if name == "Broadcast" else _MOVED
        yield Row(prefix + name, form, text, model, types, (f"cl_khr_subgroup_{extension}",))
    yield from _ballot_rows()


class Family:
    """Rows that share a kernel for each type. If they `diverge`, only some items take part."""

    def __init__(
        self, scope: str, rows: Sequence[Row], *needs: str, diverge: bool = False, options: str = ""
    ) -> None:
        self._scope, self._rows, self._diverge, self._options = scope, rows, diverge, options
        self._needs = "collectives" if scope == WORK else "subgroups", *needs
        head = _HEAD.replace("PLACES", _REPORT if scope == SUB else "")
        self._frame = frame(
            head.replace("ACTIVE", _IS_ACTIVE if diverge else "%true"),
            needs,
            _TAIL,
            has_barriers=True,
        )
        elements = [x for x in (*ALL_SCALARS, *_VECTORS) if any(x in row.types for row in rows)]
        self._modules = Modules(self._member, apart=["element"], most=1, element=elements, row=rows)

    def _member(self, element: Element, row: Row) -> Member | None:
        if element not in row.types:
            return None
        *first, last = row.text.replace("$element", element.c_name).splitlines()
        is_extended = element.width > 1 or (element.size < 4 and element not in FLOATS)
        extended = ["cl_khr_subgroup_extended_types"] if is_extended and not self._diverge else []
        text = "\n".join([*first, f"%value = {last}", "OpStore %result %value"])
        return Member(text, self._frame, [*self._needs, *extended], options=self._options)

    def _layout(self, t: Fixture, element: Element, row: Row) -> Layout:
        if self._scope == SUB:
            layout = survey(t, row.shape, self._modules, element, row)
            return layout.diverging(t) if self._diverge else layout
        kernel = self._modules.kernel(t.context, place := self._modules.place(element, row))
        grid = t.grid(kernel, *row.shape)
        return Layout(kernel, place, grid, grid.groups, grid.groups.team, int(grid.groups.sizes[0]))

    def check(self, t: Fixture, row: Row, element: Element) -> None:
        with showing(text := row.text.replace("$element", element.c_name)):
            layout = self._layout(t, element, row)
            made, count = row.model(t, element, layout), len(layout.grid)
            x, active = made.x.reshape(count, -1), layout.teams.active[:, None]
            result = np.where(active, made.result.reshape(count, -1).astype(x.dtype), x)
            allowed = exactly(result, np.reshape(made.undefined, (-1, 1)) & active)
            k = np.zeros(count) if made.k is None else made.k
            layout.expect(t, made.x, k, allowed, f"`{text.splitlines()[-1]}`")

    def register(self, prefix: str) -> None:
        for opcode in dict.fromkeys(row.opcode for row in self._rows):
            forms = {row.form: row for row in self._rows if row.opcode == opcode}
            cases = axes(element=next(iter(forms.values())).types, form=forms)

            @suite.test(
                name=f"test_{prefix}_{opcode.lower()}",
                cases=cases,
                needs=self._needs,
                family=prefix,
                effort=15,
            )
            def test(t: Fixture, element: Element, form: Row) -> None:
                """Each work-item that takes part gets its result, and the others are left alone."""
                self.check(t, form, element)


Family(WORK, list(_work_rows())).register("work_group")
Family(SUB, list(_sub_rows())).register("sub_group")
_SUMS = [replace(row, types=(UINT,)) for row in _combining("GroupIAdd", SUB, "add")]
Family(SUB, _SUMS, options="-cl-opt-disable").register("sub_group_unoptimised")
Family(SUB, list(_non_uniform_rows()), "spirv_1_3", diverge=True).register("core")

_BY_ANY_ID = Row(
    "GroupNonUniformBroadcast", "plain", f"OpGroupNonUniformBroadcast %$element {SUB} %x %k",
    f.broadcast, (UINT,), ("cl_khr_subgroup_ballot",),
)  # fmt: skip
_OF_1_5 = Family(SUB, [_BY_ANY_ID], "spirv_1_5", diverge=True)


@suite.test(Tag.KHRONOS, needs=["spirv_1_5", "subgroups", "cl_khr_subgroup_ballot"], effort=50)
def test_spirv15_non_uniform_broadcast(t: Fixture) -> None:
    """The lane to broadcast from need not be a constant."""
    _OF_1_5.check(t, _BY_ANY_ID, UINT)
