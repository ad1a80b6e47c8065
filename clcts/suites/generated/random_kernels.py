"""Runs generated kernels. Each statement and each launch is a step, so a failure shrinks."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from clcts.harness import Array, Failure, Fixture, Info, Kernel, Local, Source, Step, axes
from clcts.harness.support import SPIRV

from . import BUILDS, suite
from .families import CONSTRUCTS, FAMILIES, Family
from .generator import generate
from .machine import Grid
from .program import LARGEST_GROUP, Program, as_argument
from .statements import Statement

KERNELS = 4
_LINES_SHOWN = 37
# Sizes that fill a vectoriser's lanes, and sizes that leave some over.
_LOCAL_SIZES = (
    ((1,), (2,), (4,), (7,), (16,), (19,), (32,), (33,), (64,), (LARGEST_GROUP,)),
    ((2, 2), (3, 5), (8, 4), (16, 3), (1, 9), (17, 2)),
    ((2, 2, 2), (3, 2, 5), (4, 1, 3), (1, 1, 6), (8, 2, 2), (5, 3, 2)),
)
_GROUPS = (((3,), (4,), (5,)), ((2, 2), (1, 3), (3, 1)), ((2, 1, 2), (1, 3, 1), (1, 2, 2)))
_EDGES = [
    (sign << bits) + step
    for bits in (0, 7, 8, 15, 16, 31, 32, 63)
    for sign in (1, -1)
    for step in (-1, 0)
]


@dataclass(frozen=True, eq=False)
class Launch:
    """`values` has the cells of each argument that is passed by value."""

    grid: Grid
    inputs: Array
    values: Sequence[Array]


def draw_grids(rng: random.Random) -> list[Grid]:
    """One each of one, two and three dimensions."""
    shapes = zip(_LOCAL_SIZES, _GROUPS, strict=True)
    return [Grid(rng.choice(sizes), rng.choice(groups)) for sizes, groups in shapes]


def _words(rng: random.Random, count: int) -> Array:
    return np.frombuffer(rng.randbytes(8 * count), np.uint64)


def draw_launch(rng: random.Random, program: Program, grid: Grid) -> Launch:
    """An eighth of the inputs lie at the edge of some type."""
    words = _words(rng, program.input_rows * grid.items).reshape(-1, grid.items)
    edges = np.array([edge % 2**64 for edge in _EDGES], np.uint64)
    inputs = np.where(words % 1009 < 126, edges[words % 1013 % len(edges)], words)
    inputs[0] = 0
    values = [_words(rng, parameter.type.cells) for parameter in program.by_value]
    return Launch(grid, inputs.astype(program.word.dtype), values)


def _takes_long(t: Fixture) -> bool:
    """An embedded device may lack the type, or the local memory for two arrays of it."""
    room: int = t.query(t.device_id, Info.DEVICE_LOCAL_MEM_SIZE)
    return t.device.has("int64") and room >= 2 * 8 * LARGEST_GROUP


def check_launch(t: Fixture, program: Program, kernel: Kernel, launch: Launch) -> None:
    grid = replace(launch.grid, local=t.grid(kernel, launch.grid.local, launch.grid.groups).local)
    inputs = np.ascontiguousarray(launch.inputs[:, : grid.items])
    expected, written = program.interpret(grid, inputs, launch.values)
    before = ~expected
    before[: program.tally_rows], written[: program.tally_rows] = inputs[1], True
    out = t.buffer(holding=before)
    room = Local(LARGEST_GROUP * program.word.dtype.itemsize)
    values = map(as_argument, program.by_value, launch.values)

    t.queue.launch(
        kernel, [t.buffer(holding=inputs), out, room, *values], grid.whole, local=grid.local
    )

    t.expect_contents(out, np.where(written, expected, before), f"out[row][item] of {grid}")


def _shown(source: Source) -> list[str]:
    """A report has room for few lines, so a lone brace joins the line before it."""
    lines = re.sub(r"\n+ *([{}])(?=\n)", r" \1", source.text).replace("\n\n", "\n").splitlines()
    if len(lines) > _LINES_SHOWN:
        return [f"the kernel has {len(lines)} lines; `clcts repro` writes it out"]
    return ["the kernel:", *lines]


@suite.test(
    each=FAMILIES,
    name="test_{}",
    family="{}",
    cases=axes(build=BUILDS, kernel=range(KERNELS)),
    effort=100,
    constructs=CONSTRUCTS,
)
def test_family(t: Fixture, family: Family, build: str, kernel: int) -> None:
    """A random kernel writes what the interpreter works out, in one, two and three dimensions."""
    _check(t, family, build, as_spirv=False)


@suite.test(
    each=FAMILIES,
    name="test_spirv_{}",
    family="spirv {}",
    cases=axes(build=BUILDS, kernel=range(KERNELS // 2)),
    needs=["spirv"],
    effort=100,
    constructs=CONSTRUCTS,
)
def test_as_spirv(t: Fixture, family: Family, build: str, kernel: int) -> None:
    """A random kernel that is written as SPIR-V writes what the interpreter works out."""
    if "tallies" in family.data and t.device.has("opencl_2_0"):
        t.need("scope_device")
    _check(t, family, build, as_spirv=True)


def _check(t: Fixture, family: Family, build: str, as_spirv: bool) -> None:
    t.need(*family.needs)
    if gone := t.avoided.intersection(family.about):
        t.skip(f"it is about {min(gone)}, which a known bug or --avoid leaves out")
    rng = t.rng_across("build")
    # The structure that a kernel may take has an array, which SPIR-V does not promise there.
    avoided = t.avoided | {"structure_arguments"} if as_spirv else t.avoided
    program = generate(rng, family.without(avoided), _takes_long(t))
    drawn = [draw_launch(rng, program, grid) for grid in draw_grids(rng)]
    newest = rng.random() < 0.5
    statements: list[Statement] = []
    launches: list[Launch] = []
    t.steps(
        [Step(s.title, partial(statements.append, s)) for s in program.statements()]
        + [Step(f"launch {launch.grid}", partial(launches.append, launch)) for launch in drawn]
    )
    program = program.keeping(set(statements))
    source = Source(program.source(), build, needs=family.needs)
    if not newest and "subgroups" not in family.needs:
        source = replace(source, language=None)
    assembly = replace(source, text=program.assembly(), language=SPIRV) if as_spirv else None
    try:
        built = t.kernel(assembly or source, program.kernel.name)
        for launch in launches or drawn[:1]:
            check_launch(t, program, built, launch)
    except Failure as failure:
        failure.details += ["it ran as SPIR-V, and is shown as OpenCL C"] if as_spirv else []
        failure.details += _shown(source)
        raise
