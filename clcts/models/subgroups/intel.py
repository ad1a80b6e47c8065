"""The tests that cl_intel_subgroups shares with its forms for other types."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from clcts.harness import (
    UINT,
    USHORT,
    Argument,
    Array,
    Buffer,
    Element,
    Fixture,
    Grid,
    Image,
    Kernel,
    KernelSet,
    MemType,
    Shape,
    Suite,
    axes,
    exactly,
)
from clcts.harness.support import UINT_BYTES, GridSizes, pragmas

from . import functions as f
from .families import LAUNCHES, Family, Overload
from .functions import KINDS, Function, Modelled, combining
from .layout import SHAPES, Layout, statements, survey

BASE = "cl_intel_subgroups"
_WHOLE: dict[str, GridSizes] = {"64": ((64,), (7,)), "64x2": ((64, 2), (2, 3))}
# A work-group covers so many columns of an image.
_COLUMNS = 64


def new_suite(form: str = "") -> Suite:
    name = BASE + form
    return Suite(name, needs=list(dict.fromkeys([BASE, name, "subgroups"])), quick=200)


def _sliding(sign: int, t: Fixture, element: Element, layout: Layout) -> Modelled:
    """Beyond the sub-group's largest size lies a second operand, which is `all_x[i / 2]`."""
    teams, widest = layout.teams, layout.widest
    x, own = t.array(element, len(teams)), t.array(USHORT, len(teams))
    delta = np.where(teams.team % 3, own, own[teams.team]).astype(np.intp) % (widest + 1)
    index = teams.lane + sign * delta
    source = teams.at(index % widest)
    is_second = (index < 0) | (index >= widest)
    return Modelled(x, x[np.where(is_second, source // 2, source)], delta, undefined=source < 0)


def add_shuffles(suite: Suite, types: Sequence[Element]) -> None:
    calls: dict[str, tuple[str, f.Model]] = {
        "shuffle": ("x, k", f.shuffle),
        "shuffle_xor": ("x, k", f.shuffle_xor),
        "shuffle_down": ("x, all_x[i / 2], k", partial(_sliding, 1)),
        "shuffle_up": ("all_x[i / 2], x, k", partial(_sliding, -1)),
    }
    functions = (
        Function(name, f"intel_sub_group_{name}({operands})", model, tuple(types))
        for name, (operands, model) in calls.items()
    )
    family = Family(functions, prelude=pragmas([BASE, suite.name]))

    @suite.test(cases=axes(function=family.overloads, group=LAUNCHES), family="shuffles", effort=20)
    def test_shuffles(t: Fixture, function: Overload, group: tuple[GridSizes, bool]) -> None:
        """Each item gets the lane that it names, whichever items take part."""
        family.check(t, function, *group)


def add_collectives(suite: Suite, scalars: Sequence[Element]) -> None:
    plain = [
        Function("broadcast", "sub_group_broadcast(x, k)", f.broadcast),
        *combining("", KINDS, "add min max"),
    ]
    functions = (replace(one, call=f"intel_{one.call}", types=tuple(scalars)) for one in plain)
    family = Family(functions, diverge=False, prelude=pragmas([BASE, suite.name]))

    @suite.test(
        cases=axes(function=family.overloads, group=SHAPES), family="collectives", effort=20
    )
    def test_collectives(t: Fixture, function: Overload, group: GridSizes) -> None:
        """Broadcasts, reductions and scans take the small types."""
        family.check(t, function, group)


@dataclass(frozen=True)
class Block:
    """`suffix` names the type in a function, as in `intel_sub_group_block_read_us4`."""

    scalar: Element
    suffix: str
    width: int

    @property
    def element(self) -> Element:
        return self.scalar.vector(self.width)

    @property
    def label(self) -> str:
        return f"{self.suffix.lstrip('_') or 'plain'}{self.width}"

    @property
    def needs(self) -> tuple[str, ...]:
        return self.scalar.needs

    def function(self, verb: str) -> str:
        return f"intel_sub_group_block_{verb}{self.suffix}{self.width if self.width > 1 else ''}"


def _places(t: Fixture, layout: Layout, block: Block, step: int) -> tuple[Array, Array]:
    """Where the block of each item's sub-group starts, and where each of the item's lanes lies.
    A block may be moved back by some `step`s of bytes."""
    teams, widest = layout.teams, layout.widest
    if (teams.sizes != widest).any() or widest * block.element.size % 16:
        t.skip("the sub-groups are partial, or their blocks are not aligned")
    order = np.array(t.rng.sample(range(teams.team.max() + 1), teams.team.max() + 1))
    back = step // block.scalar.size * (order % 4)
    starts = np.maximum(order * widest * block.width - back, 0)[teams.team]
    return starts, (starts + teams.lane)[:, None] + widest * np.arange(block.width)


def _add_buffer_blocks(suite: Suite, blocks: Sequence[Block]) -> None:
    def make(element: Element, block: Block, verb: str) -> list[str]:
        pointer = f"(global {block.scalar.c_name} *)"
        read = f"x = {block.function(verb)}({pointer}all_x + k);"
        write = f"{block.function(verb)}({pointer}out + k, x); return;"
        return [read if verb == "read" else write] if element == block.element else []

    elements, prelude = list(dict.fromkeys(x.element for x in blocks)), pragmas([BASE, suite.name])
    verbs = "read", "write"
    kernels = statements(
        make, apart=["element", "verb"], prelude=prelude, element=elements, block=blocks, verb=verbs
    )

    @suite.test(
        name="test_block_{}",
        each=verbs,
        cases=axes(block=blocks, group=_WHOLE),
        family="blocks",
        effort=20,
    )
    def test(t: Fixture, verb: str, block: Block, group: GridSizes) -> None:
        """An item's lanes lie a sub-group's size apart, from the item's place in the block on."""
        layout = survey(t, group, kernels, block.element, block, verb)
        starts, places = _places(t, layout, block, max(4, block.scalar.size) * (verb == "read"))
        x = t.array(block.scalar, places.shape)
        result = x.ravel()[places]
        if verb == "write":
            result.ravel()[places] = x
        layout.expect(t, x, starts, exactly(result), block.function(verb))


def _image_kernel(block: Block, verb: str) -> str:
    """The items of a full sub-group have the columns that follow those of the one before."""
    kind, call = block.element.c_name, block.function(verb)
    work = (
        f"data[column] = {call}(image, at)"
        if verb == "read"
        else f"{call}(image, at, data[column])"
    )
    return f"""
kernel void $name({verb}_only image2d_t image, global {kind} *data, global uint *sizes, int2 at)
{{
    uint first = get_sub_group_id() * get_max_sub_group_size();
    uint column = first + get_sub_group_local_id();
    at.x += first * {block.scalar.size};
    sizes[get_global_id(0)] = get_max_sub_group_size() - get_sub_group_size();
    if (at.y != INT_MAX)
        {work};
}}"""


def _launch_on_image(
    t: Fixture, kernel: Kernel, image: Image, data: Buffer, at: tuple[int, int]
) -> None:
    """The first launch only asks whether the sub-groups are full."""
    if (grid := t.grid(kernel, (_COLUMNS,), (1,))) != Grid((_COLUMNS,), (_COLUMNS,)):
        t.skip(f"the kernel cannot have a work-group of {_COLUMNS} items")
    short = t.buffer(unlike=(zeros := np.zeros(_COLUMNS, np.uint32)))
    for place in (0, 2**31 - 1), at:
        arguments: list[Argument] = [image, data, short, np.array(place, np.int32)]
        t.queue.launch(kernel, arguments, grid.items, local=grid.local)
        if t.read(short, zeros).data.any():
            t.skip("the sub-groups are partial")


def _add_image_blocks(suite: Suite, blocks: Sequence[Block]) -> None:
    verbs, prelude = ("read", "write"), pragmas([BASE, suite.name])
    kernels = KernelSet(
        _image_kernel, prelude=prelude, needs=["images", "subgroups"], block=blocks, verb=verbs
    )

    def test(t: Fixture, verb: str, block: Block, at: str = "beyond") -> None:
        """An item's lanes are in successive rows. Beyond an edge, reads clamp and writes vanish."""
        size, rows = block.scalar.size, block.width + 5
        shape = Shape(MemType.IMAGE2D, _COLUMNS * size // 4 + 8, rows, pixel=UINT_BYTES)
        x, y = {"corner": (0, 0), "inside": (24, 3), "beyond": (48, 6)}[at]
        model = t.array(block.scalar, (rows, shape.width * 4 // size)).copy()
        image, kernel = t.image(shape, model), t.kernel(*kernels[block, verb])
        ys, xs = np.meshgrid(y + np.arange(block.width), x // size + np.arange(_COLUMNS))
        if verb == "read":
            expected = model[ys.clip(max=rows - 1), xs.clip(max=model.shape[1] - 1)]
            _launch_on_image(t, kernel, image, out := t.buffer(unlike=expected), (x, y))
            t.expect_contents(out, expected, block.function(verb))
        else:
            data, is_inside = t.array(block.scalar, ys.shape), (ys < rows) & (xs < model.shape[1])
            _launch_on_image(t, kernel, image, t.buffer(holding=data), (x, y))
            model[ys[is_inside], xs[is_inside]] = data[is_inside]
            t.expect_contents(image, model, f"the image after {block.function(verb)}")

    register = partial(suite.test, each=verbs, needs=["images"], family="images", effort=20)
    register(name="test_image_block_{}", cases=axes(block=blocks, at=("corner", "inside")))(test)
    if suite.name == BASE:  # a driver that misses the edge writes over its heap
        register(name="test_image_edge_{}", cases=axes(block=blocks), throwaway=True)(test)


def add_blocks(
    suite: Suite, scalar: Element, suffix: str, widths: Sequence[int] = (1, 2, 4, 8)
) -> None:
    """A form for another type also brings the names with `_ui`."""
    blocks = [Block(scalar, suffix, width) for width in widths]
    blocks += [Block(UINT, "_ui", width) for width in (1, 2, 4, 8) if suffix]
    _add_buffer_blocks(suite, blocks)
    _add_image_blocks(suite, blocks)
