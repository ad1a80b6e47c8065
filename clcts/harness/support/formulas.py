"""Expressions of operands from a buffer, each with a model. Many cases share one kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

import numpy as np

from clcts.harness.cases.matrix import axes, needs_of
from clcts.harness.cl.enums import MemFlags
from clcts.harness.fixture import Fixture
from clcts.harness.objects.batching import NO_PART, Frame, Groups, Member
from clcts.harness.objects.kernel_set import GROUP_SIZE
from clcts.harness.objects.program import NEWEST, Kernel
from clcts.harness.values.data import Array, as_bytes
from clcts.harness.values.elements import Element
from clcts.harness.values.numeric.allowed import Allowed

_FRAME = Frame("""\
kernel void $name(global const uchar *in, global uchar *out,
                  global uchar *spare, uint part)
{
    size_t i = get_global_id(0);
""")


@dataclass(frozen=True)
class Formula:
    """`text` is an expression of the type `result`, after any statements.

    `model` is its value, or a function that works that out. The function gets an object that has
    `device`, and each operand by its name: a row for each work-item, and a column for each lane.
    """

    text: str
    result: Element
    model: Callable[[Any], Any] | Array | float


@dataclass(frozen=True)
class Part:
    """The formulas of one case. `outer` goes in the kernel's outermost scope, and `before` at
    program scope; two cases may declare a name only with the very same text."""

    formulas: Sequence[Formula]
    operands: Mapping[str, Element] = field(default_factory=dict)
    outer: str = ""
    before: str = ""
    needs: tuple[str, ...] = ()

    @property
    def elements(self) -> list[Element]:
        return [*self.operands.values(), *(formula.result for formula in self.formulas)]


def _spans(elements: Iterable[Element], items: int) -> Iterator[slice]:
    """Where the array of each lies in a buffer. Vectors of three are packed."""
    end = 0
    for element in elements:
        start = end + -end % element.size
        end = start + items * element.packed_size
        yield slice(start, end)


def _load(element: Element, span: slice) -> str:
    if element.padding:
        return f"vload3(i, (global const {element.c_name[:-1]} *)(in + {span.start}))"
    return f"((global const {element.c_name} *)(in + {span.start}))[i]"


def _store(element: Element, span: slice, value: str) -> str:
    if element.padding:
        return f"vstore3(({value}), i, (global {element.c_name[:-1]} *)(out + {span.start}))"
    return f"((global {element.c_name} *)(out + {span.start}))[i] = ({value})"


def _block(part: Part, items: int) -> str:
    operands = zip(part.operands.items(), _spans(part.operands.values(), items), strict=True)
    lines = [f"const {kind.c_name} {name} = {_load(kind, at)};" for (name, kind), at in operands]
    spans = _spans((formula.result for formula in part.formulas), items)
    for formula, span in zip(part.formulas, spans, strict=True):
        statements, end, value = formula.text.rpartition(";")
        lines.append(f"{{ {statements}{end} {_store(formula.result, span, value.strip())}; }}")
    return "".join(f"        {line}\n" for line in lines)


class Formulas:
    """`make` gets a value of each axis by name, and returns that case's `Part`.

    Cases that agree on the axes named in `apart` share a kernel, since most of a small kernel's
    cost is that it is a kernel. It runs `items` work-items. In it, `i` is the global id, `in` holds
    the operands, and `spare` points to so many bytes of global memory for any use. The other
    arguments are as for `KernelSet`.
    """

    def __init__(
        self,
        make: Callable[..., Part],
        *,
        apart: Sequence[str] = (),
        items: int = 37,
        spare: int = 0,
        prelude: str = "",
        options: str = "",
        language: str | None = NEWEST,
        per_build: int = GROUP_SIZE,
        **values: Iterable[object],
    ) -> None:
        self.axes, self.items = axes(**values), items
        self._make, self._spare, self._options = make, spare, options
        self._groups = Groups(
            self.axes, self._member, apart=apart, most=per_build, prelude=prelude, language=language
        )

    def _member(self, **case: object) -> Member:
        part = self._make(**case)
        needs, text = needs_of([part, *part.elements]), _block(part, self.items)
        return Member(text, _FRAME, needs, part.before, part.outer, self._options)

    def check(self, t: Fixture, *case: object, **given: Any) -> None:
        """Runs the case that has these values. An operand that is not `given` is random, and the
        models get whatever else is."""
        place = self._groups.place(*case)
        t.need(*self._groups.member(place).needs)
        part = self._make(**self._groups.values(place))
        operands = {
            name: self._rows(given[name] if name in given else self._random(t, kind), kind)
            for name, kind in part.operands.items()
        }
        given_to_models = SimpleNamespace(device=t.device, **given | operands)
        models = [self._model(formula, given_to_models) for formula in part.formulas]
        spans = list(_spans((formula.result for formula in part.formulas), self.items))
        poison = [m.poison() if isinstance(m, Allowed) else ~as_bytes(m) for m in models]
        places = list(_spans(part.operands.values(), self.items))
        inputs, before = _laid_out(operands.values(), places), _laid_out(poison, spans)
        source, target = (t.buffer(MemFlags.COPY_HOST_PTR, holding=x) for x in (inputs, before))
        spare = t.buffer(size=self._spare) if self._spare else None

        def launch_idle(kernel: Kernel) -> None:
            t.queue.launch(kernel, [source, target, spare, NO_PART], self.items)
            t.queue.finish()

        kernel = self._groups.kernel(t.context, place, launch_idle)
        t.queue.launch(kernel, [source, target, spare, place], self.items)

        got = t.host(before)
        with t.context.api.scaffolding():
            t.queue.read(target, got)
        for formula, span, model in zip(part.formulas, spans, models, strict=True):
            allowed = model if isinstance(model, Allowed) else Allowed.between(model, model)
            what, value = f"`{formula.text}`", formula.text.rpartition(";")[2]
            t.expect_within(got[span], allowed, what, inputs=[*operands.values()], formula=value)

    def _random(self, t: Fixture, kind: Element) -> Array:
        return t.array(kind, self.items).reshape(self.items, -1)[:, : kind.width]

    def _rows(self, values: Any, kind: Element) -> Array:
        rows = np.asarray(values).astype(kind.dtype)
        shape = self.items, kind.width
        return rows.reshape(shape) if rows.size == np.prod(shape) else np.broadcast_to(rows, shape)

    def _model(self, formula: Formula, operands: SimpleNamespace) -> Array | Allowed:
        model = formula.model
        value = model(operands) if callable(model) else model
        return value if isinstance(value, Allowed) else self._rows(value, formula.result)


def _laid_out(arrays: Iterable[Array], spans: Sequence[slice]) -> Array:
    data = np.zeros(spans[-1].stop if spans else 1, np.uint8)
    for array, span in zip(arrays, spans, strict=True):
        data[span] = as_bytes(array)
    return data
