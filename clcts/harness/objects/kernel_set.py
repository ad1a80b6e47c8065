"""Many small kernels from one template, built in groups."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from string import Template
from typing import Any

from clcts.harness.cases.matrix import axes, needs_of
from clcts.harness.values.elements import Element

from .program import NEWEST, Source

GROUP_SIZE = 32


@dataclass(frozen=True)
class Member(Source):
    """One kernel of a set. Its text builds alone, and `group` gives those that are
    built with it. If they share one kernel, `prelude` opens that and `tail` closes it.
    `label` has its values, as a case's id would."""

    name: str = ""
    needs: tuple[str, ...] = ()
    prelude: str = ""
    body: str = ""
    values: dict[str, Any] = field(default_factory=dict, compare=False)
    group: Callable[[], Sequence[Member]] = field(default=tuple, compare=False)
    tail: str = ""
    label: str = field(default="", compare=False)


def pragmas(needs: Iterable[str]) -> str:
    """The lines that enable the floating-point types among these features."""
    names = sorted({"fp16", "fp64"}.intersection(needs))
    return "".join(f"#pragma OPENCL EXTENSION cl_khr_{name} : enable\n" for name in names)


def _text(needs: Iterable[str], prelude: str, bodies: Iterable[str]) -> str:
    return "".join([pragmas(needs), prelude, *(f"{body}\n" for body in bodies)])


@cache
def joined(members: tuple[Member, ...]) -> Source:
    first, needs = members[0], [need for member in members for need in member.needs]
    text = _text(needs, first.prelude, (member.body for member in members))
    return Source(text + first.tail, first.options, first.language)


class KernelSet:
    """A kernel for each combination of the axes, which are as for `axes`.

    In the template, `$name` is the kernel's name and `$axis` a value's `c_name`, or the value as it
    prints. With the axes `scalar` and `width`, `$type` is that vector. `prelude` is text that the
    kernels share. `the_set[values]` gives the arguments for `t.kernel`.

    The template may be a function, which gets the values by name and returns one. `per_build` is
    how many kernels are built together.
    """

    def __init__(
        self,
        template: str | Callable[..., str],
        *,
        prelude: str = "",
        options: str = "",
        language: str | None = NEWEST,
        per_build: int = GROUP_SIZE,
        **values: Iterable[object],
    ) -> None:
        self.axes = axes(**values)
        self._template, self._per_build = template, per_build
        self._prelude, self._options, self._language = prelude, options, language
        self._members: dict[int, Member] = {}

    def __getitem__(self, key: object) -> tuple[Member, str]:
        values = key if isinstance(key, tuple) and len(self._values) > 1 else (key,)
        place = 0
        for axis, value in zip(self._values, values, strict=True):
            place = place * len(axis) + axis.index(value)
        member = self._member(place)
        return member, member.name

    @cached_property
    def _values(self) -> list[list[object]]:
        return [list(axis.values()) for axis in self.axes.axes.values()]

    def _words(self, values: dict[str, Any]) -> dict[str, object]:
        words = {name: getattr(value, "c_name", value) for name, value in values.items()}
        if isinstance(values.get("scalar"), Element):
            words.setdefault("type", values["scalar"].vector(values.get("width", 1)).c_name)
        return words

    def _member(self, place: int) -> Member:
        if place not in self._members:
            label = self.axes.label(place)
            values = self.axes.arguments(label)
            name, needs = "k" + re.sub(r"/\w+=", "_", label), tuple(needs_of(values.values()))
            text = self._template if isinstance(self._template, str) else self._template(**values)
            body = Template(text).substitute(self._words(values), name=name)
            first = place - place % self._per_build
            places = range(first, min(first + self._per_build, len(self.axes)))
            self._members[place] = Member(
                _text(needs, self._prelude, [body]),
                self._options,
                self._language,
                name,
                needs,
                self._prelude,
                body,
                values,
                lambda: list(map(self._member, places)),
                label=label,
            )
        return self._members[place]


class Expression(KernelSet):
    """Kernels that work out an expression of `x`, `y` and `z` for arrays, with `t.evaluate`.

    It needs the axis `scalar`, and may have `width`. Operands and result are of that type.
    """

    def __init__(self, text: str, **values: Any) -> None:
        operands = [name for name in "xyz" if re.search(rf"\b{name}\b", text)]
        parameters = "".join(f"global const $scalar *all_{name}, " for name in operands)
        loads = "".join(f"    $type {name} = ${{load}}(i, all_{name});\n" for name in operands)
        template = (
            f"kernel void $name({parameters}global $scalar *results)\n{{\n"
            f"    size_t i = get_global_id(0);\n{loads}    ${{store}}({text}, i, results);\n}}"
        )
        scalars = "#define load(i, p) (p)[i]\n#define store(value, i, p) (p)[i] = (value)\n"
        super().__init__(template, prelude=scalars + values.pop("prelude", ""), **values)

    def _words(self, values: dict[str, Any]) -> dict[str, object]:
        width = values.get("width", 1)
        moves = {verb: f"v{verb}{width}" if width > 1 else verb for verb in ("load", "store")}
        return super()._words(values) | moves
