"""Arithmetic on long arrays of aimed operands. Many cases share one kernel, and all the widths of
an operation share its operands and its reference."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from .cl.arguments import Local
from .cl.device import DeviceInfo
from .cl.enums import Info, MemFlags
from .fixture import Fixture
from .objects.kernel_set import Member, joined
from .objects.program import NEWEST, Kernel, Program
from .values.allowed import Allowed
from .values.data import Array, as_bytes
from .values.draws import Draws
from .values.elements import Element
from .values.matrix import axes, needs_of

# A prime, so that a compiler that packs work-items into vectors has some left over. It is always
# the same, since some drivers compile a kernel again for each.
GROUP_ITEMS = 67
_NAME = "operate"
_ALIGNMENT = 128
_GUARD, _GUARD_SIZE = 0xC3, 16
_SHARED_AXES = ("width", "space")


@dataclass(frozen=True)
class Operation:
    """What one case computes. `results` has each expression with its type, and `first` any
    statements that go before them. The operands are named `x`, `y`, `z` and `w`.

    inputs: gives a column of lanes for each operand, by default `Draws.operands`. An operand that
        is a scalar beside vectors takes the first lane of each.
    model: gets the device and those columns, and gives an `Allowed` for each result.
    own_model: the model differs from width to width.
    own_inputs: so do the inputs. A column may then have a row for each work-item.
    before, options: text at program scope, and build options.
    source: the address space of `in`, which points to the first operand's array.
    spare, shared: each work-item's bytes at the global pointer `spare`, and the local `shared`.
    scale, volume: how many lanes, as for `t.draws`.
    measures: its worst error is recorded, if the model has a `Reference`.
    """

    operands: Sequence[Element]
    results: Mapping[str, Element]
    model: Callable[..., Allowed | Sequence[Allowed]]
    inputs: Callable[[Draws], Sequence[Array]] | None = None
    own_model: bool = False
    own_inputs: bool = False
    first: str = ""
    before: str = ""
    options: str = ""
    needs: tuple[str, ...] = ()
    source: str = "global"
    spare: int = 0
    shared: int = 0
    scale: float = 1
    volume: int = 2**26
    measures: bool = True

    @property
    def width(self) -> int:
        return max(operand.width for operand in self.operands)

    @property
    def is_mixed(self) -> bool:
        return any(operand.width < self.width for operand in self.operands)


def _bytes(element: Element) -> int:
    """Vectors of three are packed."""
    return element.size - len(element.padding)


def _starts(elements: Iterable[Element]) -> list[int]:
    """Where the array of each begins, and the last one ends, in units of `pitch`."""
    return [0, *itertools.accumulate(map(_bytes, elements))]


def _lines(operation: Operation) -> Iterator[str]:
    operands = zip("xyzw", operation.operands, _starts(operation.operands), strict=False)
    for name, kind, start in operands:
        array = f"({operation.source} const {{}} *)(in + pitch * {start})".format
        value = f"vload3(i, {array(kind.c_name[:-1])})" if kind.padding else ""
        yield f"{kind.c_name} {name} = {value or f'({array(kind.c_name)})[i]'};"
    yield from operation.first.splitlines()
    starts = _starts(operation.results.values())
    for (text, kind), start in zip(operation.results.items(), starts, strict=False):
        array = f"(global {{}} *)(out + pitch * {start})".format
        if kind.padding:
            yield f"vstore3(({text}), i, {array(kind.c_name[:-1])});"
        else:
            yield f"({array(kind.c_name)})[i] = ({text});"


def _head(operation: Operation) -> str:
    # A local argument is aligned for the type that it points to.
    widest = "double16" if any(x.size > 64 for x in operation.operands) else "float16"
    shared = f", local {widest} *shared" if operation.shared else ""
    return (
        f"{operation.before}kernel void {_NAME}({operation.source} const uchar *in,"
        f" global uchar *out, global uchar *spare,\n"
        f"                    uint pitch, uint part{shared})\n"
        "{\n    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);\n"
    )


def _items_that_fit(operation: Operation, device: DeviceInfo) -> int:
    read, written = (_starts(x)[-1] for x in (operation.operands, operation.results.values()))
    readable = device.max_constant_size if operation.source == "constant" else device.max_allocation
    return min(readable // read, device.max_allocation // max(written, operation.spare))


def _group_size(t: Fixture, operation: Operation, kernel: Kernel) -> int:
    group = min(GROUP_ITEMS, kernel.max_group_size(t.device_id), t.device.max_group_size)
    if not operation.shared:
        return group
    return int(
        min(group, t.query(t.device_id, Info.DEVICE_LOCAL_MEM_SIZE) // 2 // operation.shared)
    )


def _launch_idle(t: Fixture, operation: Operation, program: Program) -> None:
    """With a `part` that no case has."""
    kernel = program.kernel(_NAME)
    group, shared = (
        _group_size(t, operation, kernel),
        [Local(operation.shared)] * bool(operation.shared),
    )
    t.queue.launch(kernel, [None, None, None, 0, 2**32 - 1, *shared], (group, 2), local=(group, 1))
    t.queue.finish()


def _laid_out(
    columns: Sequence[Array], elements: Iterable[Element], items: int, pitch: int
) -> Array:
    """Each column begins again until it has so many `items`. The gaps are guards."""
    starts = _starts(elements)
    data = np.empty(pitch * starts[-1], np.uint8)
    for column, (start, end) in zip(columns, itertools.pairwise(starts), strict=True):
        whole, used = data[pitch * start : pitch * end], items * (end - start)
        given = as_bytes(column)
        whole[: len(given)], whole[used:] = given, _GUARD
        whole[len(given) : used] = np.resize(given[: used - len(given)], used - len(given))
    return data


@dataclass
class _Work:
    """Operands as they were `drawn` and as one case has them, and what they may give. With `is_own`
    no other case may use that. `passed` has for each result the latest values found right."""

    key: object
    drawn: list[Array]
    inputs: Sequence[Array]
    allowed: Sequence[Allowed]
    is_own: bool
    passed: dict[int, Array] = field(default_factory=dict)


class Operations:
    """`make` gets a value of each axis by name, and returns that case's `Operation`.

    Cases that agree on the axes named in `apart` share a kernel if they can. If that does not
    build, only the cases fail that do not build alone. Cases in a row that differ only in `width`
    or `space` share their operands, so those axes had best come last.
    """

    _latest: ClassVar[_Work | None] = None

    def __init__(
        self,
        make: Callable[..., Operation],
        *,
        apart: Sequence[str] = (),
        **values: Iterable[object],
    ) -> None:
        self.axes = axes(**values)
        self._make, self._apart = make, apart
        self._built: dict[tuple[int, ...], tuple[Operation, Member]] = {}

    @cached_property
    def _values(self) -> dict[str, list[object]]:
        return {name: list(axis.values()) for name, axis in self.axes.axes.items()}

    def _member(self, indices: tuple[int, ...]) -> tuple[Operation, Member]:
        """That of the case with these places on the axes."""
        if indices not in self._built:
            case = [axis[n] for axis, n in zip(self._values.values(), indices, strict=True)]
            place = int(np.ravel_multi_index(indices, list(map(len, self._values.values()))))
            operation = self._make(**dict(zip(self._values, case, strict=True)))
            elements = [*operation.operands, *operation.results.values()]
            lines = "".join(f"        {line}\n" for line in _lines(operation))
            member = Member(
                "",
                operation.options,
                NEWEST,
                _NAME,
                tuple(dict.fromkeys(needs_of([*case, operation, *elements]))),
                _head(operation),
                f"    if (part == {place}) {{\n{lines}    }}",
                {"place": place},
                partial(self._group, indices),
                "}\n",
            )
            self._built[indices] = operation, replace(member, text=joined((member,)).text)
        return self._built[indices]

    def _group(self, indices: tuple[int, ...]) -> list[Member]:
        named = zip(self._values.items(), indices, strict=True)
        choices = ([n] if name in self._apart else range(len(axis)) for (name, axis), n in named)
        own, others = self._member(indices)[1], map(self._member, itertools.product(*choices))
        return [x for _, x in others if (x.prelude, x.options) == (own.prelude, own.options)]

    def check(self, t: Fixture, *case: object, **changes: object) -> None:
        """Runs the case that has these values. `changes` replace fields of its `Operation` that are
        not part of the kernel, such as `model`."""
        operation, member = self._member(tuple(map(list.index, self._values.values(), case)))
        t.need(*member.needs)
        operation = replace(operation, **changes)  # type: ignore[arg-type]
        trial = partial(_launch_idle, t, operation)
        kernel = t.context.builds.kernel(member, member.name, trial=trial)
        work, group = self._work(t, operation), _group_size(t, operation, kernel)
        items = range(len(work.allowed[0]) // next(iter(operation.results.values())).width)
        step = _items_that_fit(operation, t.device) - 2 * _ALIGNMENT - group
        if step < 1:
            t.skip("the device has too little memory")
        launch = _Launch(t, kernel, member.values["place"], operation, work, group, len(items))
        for first in items[::step]:
            t.narrowing(launch, items[first : first + step], group)

    def _work(self, t: Fixture, operation: Operation) -> _Work:
        across = _SHARED_AXES[operation.own_inputs :]
        draws = t.draws(*across, scale=operation.scale, volume=operation.volume)
        key, latest = (self, draws.key, draws.count, t.device), Operations._latest
        drawn = latest.drawn if latest and latest.key == key else None
        if latest and drawn and not (operation.own_model or operation.is_mixed or latest.is_own):
            return latest
        Operations._latest = latest = None  # frees its memory first
        with t.modelling():
            Operations._latest = _worked_out(operation, key, drawn, draws, t.device)
        return Operations._latest


def _worked_out(
    operation: Operation, key: object, drawn: list[Array] | None, draws: Draws, device: DeviceInfo
) -> _Work:
    dtypes, width = [operand.dtype for operand in operation.operands], operation.width
    with np.errstate(all="ignore"):
        drawn = drawn or list(
            operation.inputs(draws) if operation.inputs else draws.operands(dtypes)
        )
        inputs = [
            np.repeat(x[::width], width) if operand.width < width and x.ndim == 1 else x
            for x, operand in zip(drawn, operation.operands, strict=True)
        ]
        allowed = operation.model(device, *inputs)
    is_own = operation.own_model or operation.is_mixed
    return _Work(key, drawn, inputs, [allowed] if isinstance(allowed, Allowed) else allowed, is_own)


@dataclass
class _Launch:
    t: Fixture
    kernel: Kernel
    part: int
    operation: Operation
    work: _Work
    group: int
    total: int

    def _window(self, length: int, items: range) -> slice:
        each = length // self.total
        return slice(items.start * each, items.stop * each)

    def __call__(self, items: range) -> None:
        t, operation, results = self.t, self.operation, self.operation.results
        inputs = [x[self._window(len(x), items)] for x in self.work.inputs]
        allowed = [x[self._window(len(x), items)] for x in self.work.allowed]
        rows = -(-len(items) // self.group)
        count = rows * self.group
        pitch = count + _GUARD_SIZE + -(count + _GUARD_SIZE) % _ALIGNMENT
        columns = [
            x.reshape(len(items), -1)[:, : kind.width]
            for x, kind in zip(inputs, operation.operands, strict=True)
        ]
        poison = _laid_out([x.poison() for x in allowed], results.values(), count, pitch)
        copied = MemFlags.COPY_HOST_PTR
        source = t.buffer(copied, holding=_laid_out(columns, operation.operands, count, pitch))
        target = t.buffer(copied, holding=poison)
        spare = t.buffer(size=count * operation.spare) if operation.spare else None
        shared = [Local(self.group * operation.shared)] if operation.shared else []

        arguments = [source, target, spare, pitch, self.part, *shared]
        t.queue.launch(self.kernel, arguments, (self.group, rows), local=(self.group, 1))

        widest = max(operation.operands, key=lambda operand: operand.width)
        t.queue.read(target, got := t.host(poison))
        for n, (text, start) in enumerate(zip(results, _starts(results.values()), strict=False)):
            kind, what = results[text], f"`{text}` of {widest.c_name}"
            values = got[pitch * start :][: len(items) * _bytes(kind)]
            is_whole = len(items) == self.total and not t.is_recorded
            if not (is_whole and np.array_equal(values.data, self.work.passed.get(n, ()))):
                name = " ".join([*t.id_across(*_SHARED_AXES).split("/")[2:], text])
                t.expect_within(
                    values,
                    allowed[n],
                    what,
                    inputs=inputs,
                    width=kind.width,
                    measured=name * operation.measures,
                )
                self.work.passed[n] = values.data if is_whole else np.empty(0)
            end = pitch * start + count * _bytes(kind)
            guard = slice(end, end + _GUARD_SIZE)
            t.expect_equal(got[guard], poison[guard], f"what follows the results of {what}")
