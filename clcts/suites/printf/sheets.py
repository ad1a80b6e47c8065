"""Runs calls on operands from a buffer, and judges what they print.

A kernel has a block of calls for each of several cases. One work-item goes through rows of
operands, and runs one block for each. If the device's buffer cannot hold all that, each call has a
launch of its own.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np

from clcts.harness import FLOAT, HALF, Array, Element, Fixture, Info, Kernel, as_bytes, axes
from clcts.harness.support import NO_PART, Frame, Groups, Member

from .calls import Call, Line, quoted

Values: TypeAlias = Callable[[Fixture, Element], Array]
# An argument's scalar type, its lanes and its place in the call.
Column: TypeAlias = tuple[Element, int, int]
# Some calls of a case, and all of them.
Block: TypeAlias = tuple[tuple[Call, ...], tuple[Call, ...]]

_ROW_ALIGNMENT = 128
_MOST_BLOCKS, _MOST_CALLS = 64, 400
# One work-item runs it. The hint spares a compiler the work of vectorising across work-items.
_FRAME = Frame(
    head="""
#define OPERAND(type, offset) *(global const type *)(row + (offset))

__attribute__((vec_type_hint(uint4)))
kernel void $name(global const uchar *operands, uint row_size, uint first_row, uint end_row,
                  uint part)
{
    for (uint i = first_row; i < end_row; i++) {
        global const uchar *row = operands + i * row_size;
""",
    branch="        if (part == {part}) {{\n{text}        }}\n",
    tail="    }\n}",
)


def truncated_types(t: Fixture) -> list[Element]:
    """Those that the device rounds toward zero."""
    return [scalar for scalar in (HALF, FLOAT) if not t.device.has(f"fp{8 * scalar.size}_nearest")]


def buffer_size(t: Fixture) -> int:
    return int(t.query(t.device_id, Info.DEVICE_PRINTF_BUFFER_SIZE))


def cost(line: Line) -> int:
    """Room enough in a driver's buffer, whether that holds text or the format and its arguments."""
    lanes = sum(len(value) for value in line.values)
    return 32 + len(line.call.format) + max(len(line.text), 16 * lanes)


def _columns(call: Call) -> list[Column | str]:
    if call.constants:
        return []
    return [
        one if isinstance(one, str) else (one, lanes, place)
        for place, (one, lanes) in enumerate(call.arguments)
    ]


def _layout(calls: Sequence[Call]) -> tuple[dict[Column, int], int]:
    """The offset of each operand in a row, and the row's size."""
    offsets, end = {}, 0
    for column in dict.fromkeys(column for call in calls for column in _columns(call)):
        if not isinstance(column, str):
            size = column[0].vector(column[1]).size
            offsets[column] = end + -end % size
            end = offsets[column] + size
    return offsets, (end // _ROW_ALIGNMENT + 1) * _ROW_ALIGNMENT


@cache
def _groups(blocks: tuple[Block, ...]) -> Groups:
    """One kernel, in which a block's number is its place."""

    def member(block: int) -> Member:
        calls, case = blocks[block]
        offsets, _ = _layout(case)
        statements = "".join(f"            {_statement(call, offsets)};\n" for call in calls)
        return Member(statements, _FRAME, _needs(calls))

    return Groups(axes(block=range(len(blocks))), member)


def _needs(calls: Iterable[Call]) -> list[str]:
    return sorted({need for call in calls for need in call.needs})


class Sheet:
    """`make` gives the calls of each case. It is not called until one of them runs."""

    def __init__(self, make: Callable[[], Mapping[object, Sequence[Call]]]) -> None:
        self._make = make

    @cached_property
    def _cases(self) -> dict[object, tuple[Call, ...]]:
        return {key: tuple(calls) for key, calls in self._make().items()}

    @cached_property
    def _pages(self) -> list[list[tuple[Call, ...]]]:
        """The cases of each kernel. They have the same needs."""
        pages: dict[tuple[str, ...], list[list[tuple[Call, ...]]]] = {}
        for calls in self._cases.values():
            alike = pages.setdefault(tuple(_needs(calls)), [[]])
            if len(alike[-1]) == _MOST_BLOCKS or sum(map(len, alike[-1])) >= _MOST_CALLS:
                alike.append([])
            alike[-1].append(calls)
        return [page for alike in pages.values() for page in alike]

    def check(self, t: Fixture, case: object, values: Values, by_event: bool = False) -> None:
        """Each call of the case prints each of the values that there are for its types. The text is
        due once the queue has finished or, `by_event`, once the launch's event is complete."""
        calls = self._cases[case]
        t.need(*_needs(calls))
        operands, lines = _rows(t, calls, values)
        room, costs = buffer_size(t), [cost(line) for row in lines for line in row]
        if max(costs) > room:
            t.skip(f"a line may not fit in the device's printf buffer of {room} bytes")
        if sum(costs) <= room:
            page = next(page for page in self._pages if calls in page)
            groups = _groups(tuple((one, one) for one in page))
            spans = [(0, len(lines), page.index(calls))]
        else:
            groups = _groups(tuple(((call,), calls) for call in calls))
            spans = [(i, i + 1, k) for i in range(len(lines)) for k in range(len(calls))]
        buffer = t.buffer(holding=operands)

        def launch(kernel: Kernel, span: Sequence[int] = (0, 0, NO_PART)) -> None:
            arguments = [buffer, operands.shape[1], *span]
            if by_event:
                t.queue.launch(kernel, arguments, 1, event=True).wait()
            else:
                t.queue.launch(kernel, arguments, 1)
                t.queue.finish()

        kernels = {block: groups.kernel(t.context, block, launch) for _, _, block in spans}
        with t.capture_stdout() as printed:
            for span in spans:
                launch(kernels[span[-1]], span)
        t.expect_lines(printed, [line for row in lines for line in row])


def check_calls(t: Fixture, calls: Sequence[Call], values: Values) -> None:
    """The same, for calls that get a kernel of their own."""
    Sheet(lambda: {None: calls}).check(t, None, values)


def _statement(call: Call, offsets: Mapping[Column, int]) -> str:
    def operand(column: Column | str) -> str:
        if isinstance(column, str):
            return quoted(column)
        return f"OPERAND({column[0].vector(column[1]).c_name}, {offsets[column]})"

    if call.constants:
        return call.with_literals(call.constants)
    return call.written([operand(column) for column in _columns(call)])


def _rows(t: Fixture, calls: Sequence[Call], values: Values) -> tuple[Array, list[list[Line]]]:
    """The operands, and for each row of them the line of each call."""
    offsets, row_size = _layout(calls)
    pools = {column: values(t, column[0]) for column in offsets}
    count = max((-(-len(pool) // column[1]) for column, pool in pools.items()), default=1)
    operands, lanes = np.full((count, row_size), 0xC3, np.uint8), {}
    for column, pool in pools.items():
        table = np.resize(pool[t.rng.sample(range(len(pool)), len(pool))], (count, column[1]))
        stored = as_bytes(table).reshape(count, -1)
        operands[:, offsets[column] : offsets[column] + stored.shape[1]] = stored
        lanes[column] = table.tolist()
    truncated = truncated_types(t)
    tables = [
        [
            [column] * count if isinstance(column, str) else lanes[column]
            for column in _columns(call)
        ]
        for call in calls
    ]
    return operands, [
        [
            Line(call, call.constants or [column[row] for column in table], truncated)
            for call, table in zip(calls, tables, strict=True)
        ]
        for row in range(count)
    ]
