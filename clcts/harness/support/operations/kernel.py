"""What one case computes, and its text in a kernel."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from clcts.harness.cases.matrix import needs_of
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.objects.batching import Frame, Member
from clcts.harness.values.data import Array
from clcts.harness.values.elements import Element
from clcts.harness.values.numeric.allowed import Allowed
from clcts.harness.values.numeric.draws import Draws
from clcts.harness.values.numeric.screen import Screen


@dataclass(frozen=True)
class Screened:
    """A model with a short cut. `screens` gets what it does, and gives a `Screen` for each result,
    or None. The model is then asked only about the lanes that those do not pass."""

    model: Callable[..., Sequence[Allowed]]
    screens: Callable[..., Sequence[Screen] | None]

    def __call__(self, device: DeviceInfo, *inputs: Array) -> Sequence[Allowed]:
        return self.model(device, *inputs)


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
    call: the call in `first` that its results come from, for a failure to name.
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
    call: str = ""

    @property
    def width(self) -> int:
        return max(operand.width for operand in self.operands)

    @property
    def is_mixed(self) -> bool:
        return any(operand.width < self.width for operand in self.operands)


def starts_of(elements: Iterable[Element]) -> list[int]:
    """Where the array of each begins, and the last one ends, in units of `pitch`."""
    return [0, *itertools.accumulate(x.packed_size for x in elements)]


def _lines(operation: Operation) -> Iterator[str]:
    operands = zip("xyzw", operation.operands, starts_of(operation.operands), strict=False)
    for name, kind, start in operands:
        array = f"({operation.source} const {{}} *)(in + pitch * {start})".format
        value = f"vload3(i, {array(kind.c_name[:-1])})" if kind.padding else ""
        yield f"{kind.c_name} {name} = {value or f'({array(kind.c_name)})[i]'};"
    yield from operation.first.splitlines()
    starts = starts_of(operation.results.values())
    for (text, kind), start in zip(operation.results.items(), starts, strict=False):
        array = f"(global {{}} *)(out + pitch * {start})".format
        if kind.padding:
            yield f"vstore3(({text}), i, {array(kind.c_name[:-1])});"
        else:
            yield f"({array(kind.c_name)})[i] = ({text});"


def member_of(operation: Operation) -> Member:
    # A local argument is aligned for the type that it points to.
    widest = "double16" if any(x.size > 64 for x in operation.operands) else "float16"
    shared = f", local {widest} *shared" if operation.shared else ""
    before = operation.before.replace("$", "$$")
    head = (
        f"{before}kernel void $name({operation.source} const uchar *in,"
        f" global uchar *out, global uchar *spare,\n"
        f"                    uint pitch, uint part{shared})\n"
        "{\n    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);\n"
    )
    text = "".join(f"        {line}\n" for line in _lines(operation))
    needs = needs_of([operation, *operation.operands, *operation.results.values()])
    return Member(text, Frame(head), needs, options=operation.options)
