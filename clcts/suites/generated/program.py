"""A generated program: its source, and what it must write."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clcts.harness import Array

from .datatypes import GLOBAL, LOCAL, READ_ONLY, Integer, Structure, type_id
from .expressions import Place, scalars_of
from .machine import Grid, Machine
from .statements import Function, Statement, walk, words

LARGEST_GROUP = 96


@dataclass(frozen=True)
class Program:
    """The kernel takes `in`, `out`, local memory for `LARGEST_GROUP` words, and `by_value`.

    Both buffers are rows of words, with a column for each item. Row 0 of `in` holds zeroes.
    The first `tally_rows` of `out` get atomic updates, and start as row 1 of `in`.
    A structure or function comes after those that it uses, so the kernel is last.
    """

    structures: tuple[Structure, ...]
    functions: tuple[Function, ...]
    word: Integer
    input_rows: int
    output_rows: int
    tally_rows: int = 0

    @property
    def kernel(self) -> Function:
        return self.functions[-1]

    @property
    def by_value(self) -> tuple[Place, ...]:
        return self.kernel.parameters[3:]

    def statements(self) -> list[Statement]:
        return [statement for function in self.functions for statement in walk(function.body)]

    def keeping(self, kept: Collection[Statement]) -> Program:
        """Any choice of `statements` gives a program whose results are defined."""
        return replace(self, functions=tuple(f.keeping(kept) for f in self.functions))

    def source(self) -> str:
        """Without what the kernel does not use."""
        lines = self.kernel.lines()
        for function in reversed(self.functions[:-1]):
            if function.name in words(lines):
                lines = [*function.lines(), "", *lines]
        for structure in reversed(self.structures):
            if structure.name in words(lines):
                lines = [structure.definition(), *lines]
        return "\n".join(lines) + "\n"

    def assembly(self) -> str:
        """The same in SPIR-V."""
        used = words([self.source()])
        lines = [
            f"%{kind.name} = OpTypeStruct {' '.join(map(type_id, kind.members))}"
            for kind in self.structures
            if kind.name in used
        ]
        lines += (line for one in self.functions if one.name in used for line in one.code())
        return "\n".join(lines) + "\n"

    def interpret(self, grid: Grid, inputs: Array, values: Sequence[Array]) -> tuple[Array, Array]:
        """The words of `out`, and which of them are written. `values` has the cells of each of
        `by_value`."""
        m, shape = Machine(grid), (self.output_rows, grid.items)
        m.memory[READ_ONLY].cells = inputs.astype(np.int64).ravel()
        out = m.shared[GLOBAL]
        out.allocate(self.output_rows * grid.items)
        out.cells[: self.tally_rows * grid.items] = np.tile(inputs[1], self.tally_rows)
        start = np.zeros((grid.items, 1), np.int64)
        arguments = [start, start, m.home("the local argument", LOCAL, LARGEST_GROUP)]
        arguments += [np.tile(cells, (grid.items, 1)) for cells in values]
        self.kernel.run(m, {function.name: function for function in self.functions}, arguments)
        return out.cells.astype(self.word.dtype).reshape(shape), out.written.reshape(shape)


def as_argument(parameter: Place, cells: Array) -> Array:
    """The bytes of a value whose type has no padding."""
    kinds = [scalar.integer.dtype for scalar in scalars_of(parameter)]
    return np.concatenate([cells[[n]].astype(kind).view(np.uint8) for n, kind in enumerate(kinds)])
