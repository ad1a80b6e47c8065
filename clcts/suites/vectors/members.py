"""Values that go through packed members, and the attributes that change a layout."""

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    UINT,
    Argument,
    Element,
    Fixture,
    Formula,
    Formulas,
    KernelSet,
    Local,
    Part,
    axes,
)

from . import suite

ITEMS = 5
# How the member gets from `from` to `to`, which are global.
ROUTES = {
    "global": "to[i].v = from[i].v;",
    "constant": "to[i].v = ((constant S *)fixed)[i].v;",
    "local": "volatile local S *s = (local S *)room + get_local_id(0); s->v = from[i].v; "
    "to[i].v = s->v;",
    "private": "volatile S s[3]; s[i % 3].v = from[i].v; to[i].v = s[(i + zero) % 3].v;",
}


def _mover(space: str, scalar: Element) -> str:
    blocks = "".join(
        f"""    if (width == {width}) {{
        typedef struct __attribute__((packed)) {{
            char first; {scalar.vector(width).c_name} v; short last;
        }} S;
        global S *from = source, *to = target;
        {ROUTES[space]}
    }}
"""
        for width in ALL_WIDTHS
    )
    return f"""
kernel void $name(global void *source, constant void *fixed, local void *room, uint width,
                  uint zero, global void *target)
{{
    size_t i = get_global_id(0);
{blocks}}}"""


MOVERS = KernelSet(_mover, per_build=22, space=list(ROUTES), scalar=ALL_SCALARS)


@suite.test(cases=axes(space=list(ROUTES), scalar=ALL_SCALARS, width=ALL_WIDTHS), effort=2)
def test_packed_member_values(t: Fixture, space: str, scalar: Element, width: int) -> None:
    """A misaligned member is loaded and stored whole, and its neighbours are left alone."""
    vector = scalar.vector(width)
    record = Element("record", "S", vector.size + 3, padding=tuple(1 + at for at in vector.padding))
    source, model = t.random(2 * ITEMS * record.size).reshape(2, ITEMS, -1).copy()
    source[:, 1:-2] = t.random(ITEMS, vector).reshape(ITEMS, -1)
    buffers = [t.buffer(holding=array) for array in (source, source, model)]
    arguments: list[Argument] = [*buffers[:2], Local(source.nbytes), width, 0, buffers[2]]

    t.queue.launch(t.kernel(*MOVERS[space, scalar]), arguments, ITEMS)

    model[:, 1:-2] = source[:, 1:-2]
    t.expect_contents(buffers[2], model, "the structures", element=record)


_PACKED, _ALIGNED = "__attribute__((packed))", "__attribute__((aligned(4)))"
# A type `S` with a member `v`, the offset of that and the size of `S`. A compiler may cap an
# alignment, so none is larger than that of int.
LAYOUTS = {
    "packed_after_brace": (f"struct {{ char a; int v; char b; }} {_PACKED}", 1, 6),
    "packed_member": (f"struct {{ char a; int v[2] {_PACKED}; }}", 1, 9),
    "packed_union": (
        f"struct {_PACKED} {{ char a; union {_PACKED} {{ int x; char y[5]; }} v; }}",
        1,
        6,
    ),
    "unpacked_inside": (
        f"struct {_PACKED} {{ char a; struct {{ char c; int x; }} s; char v; }}",
        9,
        10,
    ),
    "packed_enum": (
        f"struct {_PACKED} {{ enum {_PACKED} {{ A = 100 }} a; enum {_PACKED} {{ B = 300 }} v; }}",
        1,
        3,
    ),
    "aligned_member": (f"struct {_PACKED} {{ char a; char v {_ALIGNED}; }}", 4, 8),
    "aligned_type": (f"struct {_PACKED} {{ char a; short v; }} {_ALIGNED}", 1, 4),
    "packed_and_aligned": (
        f"struct {{ char a; int v {_PACKED} __attribute__((aligned(2))); }}",
        2,
        6,
    ),
}


def _layout(layout: str) -> Part:
    text, offset, size = LAYOUTS[layout]
    setup = f"typedef {text} S; global const S *s = (global const void *)spare;"
    where = Formula(f"{setup} (global const uchar *)&s->v - spare", UINT, offset)
    return Part([where, Formula(f"typedef {text} S; sizeof(S)", UINT, size)])


ATTRIBUTES = Formulas(_layout, items=1, spare=16, layout=list(LAYOUTS))


@suite.test(cases=ATTRIBUTES.axes)
def test_layout_attributes(t: Fixture, layout: str) -> None:
    """packed and aligned work on types and members, and together."""
    ATTRIBUTES.check(t, layout)


def _aligned(space: str, alignment: int) -> Part:
    name, start = f"v{alignment}", (" = {1}" if space == "constant" else "")
    outer = (
        f"{space} char gap{alignment}[1]{start}, "
        f"{name}[3] __attribute__((aligned({alignment}))){start};"
    )
    text = f"((size_t){name} + (size_t)gap{alignment} * (mask > x + mask + 1) + x) & mask"
    return Part([Formula(text, UINT, lambda v: v.x % alignment)], {"x": UINT, "mask": UINT}, outer)


ALIGNED = Formulas(
    _aligned,
    apart=["space", "alignment"],
    space=("private", "local", "constant"),
    alignment=(2, 4, 16, 64),
)


@suite.test(cases=ALIGNED.axes)
def test_aligned_variable(t: Fixture, space: str, alignment: int) -> None:
    """A variable gets the alignment that it asks for, up to that which an int16 has anyway."""
    ALIGNED.check(
        t, space, alignment, x=t.array(UINT, ALIGNED.items) >> 1, mask=np.array(alignment - 1)
    )
