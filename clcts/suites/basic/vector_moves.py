"""vload and vstore."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    SCALARS,
    UINT,
    USHORT,
    Argument,
    Element,
    Fixture,
    Info,
    KernelSet,
    Local,
    Tag,
    axes,
)

from . import suite

MOVE = KernelSet(
    """
kernel void $name(global const $scalar *from, global $scalar *to, uint pitch)
{
    size_t x = get_global_id(0), row = get_global_id(1) * pitch;
    vstore$width(vload$width(x, from + row), x, to + row);
}""",
    scalar=SCALARS,
    width=(2, 3, 4, 8, 16),
)


@suite.test(cases=MOVE.axes)
def test_vload_vstore_rows(t: Fixture, scalar: Element, width: int) -> None:
    """Vectors move whole in rows aligned only to a scalar, and the last column is left alone."""
    pitch = 33 * width + 1
    data, model = t.array(scalar, (7, pitch)), t.array(scalar, (7, pitch))
    source, target = t.buffer(holding=data), t.buffer(holding=model)
    t.queue.launch(t.kernel(*MOVE[scalar, width]), [source, target, UINT(pitch)], (33, 7))
    model[:, :-1] = data[:, :-1]
    t.expect_contents(target, model)


ROW, ITEMS = 48, 23
_WIDTHS = ALL_WIDTHS[1:]
# Each work-item has a row of elements. These make `row` point to it, in an address space.
_ROWS = {
    "global": "global $scalar *row = mine;",
    "constant": "constant $scalar *row = fixed + ROW * i;",
    "local": "local $scalar *row = room + ROW * get_local_id(0); COPY(mine, row);",
    "private": "$scalar own[ROW]; private $scalar *row = own; COPY(mine, row);",
}
_PRELUDE = (
    f"#define ROW {ROW}\n#define COPY(from, to) for (int k = 0; k < ROW; k++) to[k] = from[k]\n"
)


def _mover(verb: str, space: str, scalar: Element) -> str:
    move = {
        "load": "((global ${{scalar}}{0} *)vectors)[i] = vload{0}(offset, row + skew)",
        "store": "vstore{0}(((global ${{scalar}}{0} *)vectors)[i], offset, row + skew)",
    }[verb]
    moves = "".join(f"    if (width == {width}) {move.format(width)};\n" for width in _WIDTHS)
    if (verb, space) == ("store", "local"):  # an item may store in another's row
        moves = f"    barrier(CLK_LOCAL_MEM_FENCE);\n{moves}    barrier(CLK_LOCAL_MEM_FENCE);\n"
    back = "    COPY(row, mine);\n" if verb == "store" and space != "global" else ""
    return f"""
kernel void $name(global $scalar *rows, constant $scalar *fixed, local $scalar *room,
                  global const uint *places, uint width, global void *vectors)
{{
    size_t i = get_global_id(0), offset = places[2 * i], skew = places[2 * i + 1];
    global $scalar *mine = rows + ROW * i;
    {_ROWS[space]}
{moves}{back}}}"""


def _movers(verb: str, spaces: Sequence[str], language: str) -> KernelSet:
    template = partial(_mover, verb)
    return KernelSet(
        template,
        prelude=_PRELUDE,
        language=language,
        per_build=11,
        space=spaces,
        scalar=ALL_SCALARS,
    )


SPACES = {"load": list(_ROWS), "store": ["global", "local", "private"]}
MOVERS = {
    (verb, language): _movers(verb, spaces, language)
    for verb, spaces in SPACES.items()
    for language in ("newest", "CL1.2")
}
CASES = axes(scalar=ALL_SCALARS, width=_WIDTHS)


def _move(
    t: Fixture, verb: str, language: str, space: str, scalar: Element, width: int,
    *, packed: bool = False,
) -> None:  # fmt: skip
    """If they are `packed`, the items' vectors lie side by side at the end of the last rows."""
    kernel, vector = t.kernel(*MOVERS[verb, language][space, scalar]), scalar.vector(width)
    room = t.query(t.device_id, Info.DEVICE_LOCAL_MEM_SIZE), t.device.max_constant_size
    rows_that_fit = min(room) // (ROW * scalar.size)
    (count,) = t.grid(kernel, [min(ITEMS, rows_that_fit)], [1]).local
    rows, vectors = t.array(scalar, (count, ROW)), t.array(vector, count)
    skews = (np.arange(count) + 1) % 17
    offsets = t.array(USHORT, count) % ((ROW - skews) // width)
    if packed:
        offsets, skews = np.divmod((count - np.arange(count)) * (ROW - width), width)
    lanes = (np.arange(count) * ROW + offsets * width + skews)[:, None] + np.arange(width)
    places = np.stack([offsets, skews], axis=1).astype(np.uint32)
    buffers = [t.buffer(holding=array) for array in (rows, rows, places, vectors)]
    arguments: list[Argument] = [*buffers[:2], Local(rows.nbytes), buffers[2], width, buffers[3]]

    t.queue.launch(kernel, arguments, count, local=count)

    if verb == "load":
        vectors[:, :width] = rows.flat[lanes]
        t.expect_contents(buffers[3], vectors, "the vectors", element=vector)
    else:
        rows.flat[lanes] = vectors[:, :width]
        t.expect_contents(buffers[0], rows, "the rows")


@suite.test(Tag.KHRONOS, each=SPACES["load"], cases=CASES, effort=3)
def test_vload(t: Fixture, space: str, scalar: Element, width: int) -> None:
    """vload reads from the offset times the width, at an address aligned only to a scalar."""
    _move(t, "load", "newest", space, scalar, width)


@suite.test(Tag.KHRONOS, each=SPACES["store"], cases=CASES, effort=3)
def test_vstore(t: Fixture, space: str, scalar: Element, width: int) -> None:
    """vstore writes its lanes and no others, at an address aligned only to a scalar."""
    _move(t, "store", "newest", space, scalar, width)
    if space != "private":
        _move(t, "store", "newest", space, scalar, width, packed=True)


@suite.test(
    each=list(SPACES),
    name="test_v{}_named_spaces",
    cases=axes(space=SPACES["store"], scalar=ALL_SCALARS, width=_WIDTHS),
    needs=["generic"],
    effort=3,
)
def test_named_spaces(t: Fixture, verb: str, space: str, scalar: Element, width: int) -> None:
    """OpenCL C 1.2 has an overload for each address space, where later versions have one."""
    _move(t, verb, "CL1.2", space, scalar, width)
