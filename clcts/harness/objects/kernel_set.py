"""Many small kernels from one template, built in groups."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from clcts.harness.cases.matrix import axes

from .batching import Groups, Member
from .program import NEWEST, Source, pragmas

GROUP_SIZE = 32


@dataclass(frozen=True, kw_only=True)
class SetSource(Source):
    """One kernel of a set. Its text builds alone, but `t.kernel` builds it with its group."""

    groups: Groups
    place: int


class KernelSet:
    """A kernel for each combination of the axes, which are as for `axes`.

    In the template, `$name` is the kernel's name and `$axis` a value's `c_name`, or the value as it
    prints. With the axes `scalar` and `width`, `$type` is that vector. `prelude` is text that the
    kernels share. `the_set[values]` gives the arguments for `t.kernel`.

    The template may be a function, which gets the values by name and returns one. `per_build` is
    how many kernels are built together. Each has these `needs`, and those of its values.
    """

    def __init__(
        self,
        template: str | Callable[..., str],
        *,
        prelude: str = "",
        options: str = "",
        language: str | None = NEWEST,
        per_build: int = GROUP_SIZE,
        needs: Sequence[str] = (),
        **values: Iterable[object],
    ) -> None:
        def make(**case: Any) -> Member:
            text = template if isinstance(template, str) else template(**case)
            return Member(text, needs=needs, options=options)

        self.axes = axes(**values)
        self._groups = Groups(
            self.axes, make, apart=list(values), most=per_build, prelude=prelude, language=language
        )

    def __getitem__(self, key: object) -> tuple[SetSource, str]:
        case = key if isinstance(key, tuple) and len(self.axes.axes) > 1 else (key,)
        place = self._groups.place(*case)
        alone = self._groups.source(((place,),))
        text = pragmas(alone.needs) + alone.text
        source = SetSource(text, alone.options, alone.language, groups=self._groups, place=place)
        return source, self._groups.name(place)


class Expression(KernelSet):
    """Kernels that work out an expression of `x`, `y` and `z` for arrays, with `t.evaluate`.

    It needs the axis `scalar`, and may have `width`. Operands and result are of that type.
    """

    def __init__(self, text: str, **values: Any) -> None:
        operands = [name for name in "xyz" if re.search(rf"\b{name}\b", text)]
        parameters = "".join(f"global const $scalar *all_{name}, " for name in operands)

        def template(width: int = 1, **others: object) -> str:
            load, store = (f"vload{width}", f"vstore{width}") if width > 1 else ("load", "store")
            loads = "".join(f"    $type {name} = {load}(i, all_{name});\n" for name in operands)
            return (
                f"kernel void $name({parameters}global $scalar *results)\n{{\n"
                f"    size_t i = get_global_id(0);\n{loads}    {store}({text}, i, results);\n}}"
            )

        scalars = "#define load(i, p) (p)[i]\n#define store(value, i, p) (p)[i] = (value)\n"
        super().__init__(template, prelude=scalars + values.pop("prelude", ""), **values)
