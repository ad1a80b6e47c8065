"""Every overload of every collective function, by the extension that brings it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from clcts.harness import ALL_SCALARS, ALL_WIDTHS, INT, UINT, Element, Fixture, Tag, axes
from clcts.harness.support import GridSizes
from clcts.models.subgroups import ballots
from clcts.models.subgroups import functions as f
from clcts.models.subgroups.families import LAUNCHES, Family, Overload
from clcts.models.subgroups.functions import KINDS, Function, combining, logical
from clcts.models.subgroups.layout import MORE_SHAPES, SHAPES

from . import ORIGINS, Origin, suite

SMALL, USUAL = ALL_SCALARS[:4], ALL_SCALARS[4:]
VECTORS = tuple(scalar.vector(width) for scalar in ALL_SCALARS for width in ALL_WIDTHS[1:])
OPERATIONS = "add mul min max and or xor logical_and logical_or logical_xor"


def _move(name: str, model: f.Model, types: Sequence[Element] = ALL_SCALARS) -> Function:
    return Function(name, f"sub_group_{name}(x, k)", model, tuple(types))


def _shuffles(**models: f.Model) -> list[Function]:
    tame = [_move(name, model) for name, model in models.items()]
    strays = (Function(f"{x.name}_outside", x.call, f.straying(x.model), (UINT,)) for x in tame)
    return [*tame, *strays]


def _uniform(scalars: Sequence[Element], vectors: Sequence[Element] = ()) -> list[Function]:
    scans = (replace(one, types=tuple(scalars)) for one in combining("", KINDS, "add min max"))
    return [_move("broadcast", f.broadcast, [*scalars, *vectors]), *scans]


def _votes(prefix: str) -> list[Function]:
    every = logical(f"{prefix}all", "logical_and", "reduce")
    return [*every, *logical(f"{prefix}any", "logical_or", "reduce")]


CORE = Family([*_uniform(USUAL), *_votes("")], diverge=False)
EXTENDED_TYPES = Family(_uniform(SMALL, VECTORS), diverge=False)
EXTENSIONS = {
    "non_uniform_vote": [
        Function("elect", "sub_group_elect() != 0", f.elect, (INT,)),
        Function("all_equal", "sub_group_non_uniform_all_equal(x) != 0", f.all_equal),
        *_votes("non_uniform_"),
    ],
    "ballot": [
        Function("broadcast_first", "sub_group_broadcast_first(x)", f.broadcast_first),
        _move("non_uniform_broadcast", f.broadcast, ALL_SCALARS + VECTORS),
        *ballots.functions(),
    ],
    "non_uniform_arithmetic": [*combining("non_uniform_", KINDS, OPERATIONS)],
    "clustered_reduce": [*combining("clustered_", KINDS[:1], OPERATIONS, clusters=True)],
    "shuffle": _shuffles(shuffle=f.shuffle, shuffle_xor=f.shuffle_xor),
    "shuffle_relative": _shuffles(shuffle_up=f.shuffle_up, shuffle_down=f.shuffle_down),
    "rotate": [
        Function("rotate", "sub_group_rotate(x, (int)k)", f.rotate),
        Function(
            "clustered_rotate", "sub_group_clustered_rotate(x, (int)k, {})", f.rotate, clusters=True
        ),
    ],
}
IN_OPENCL_C_3_1 = ("extended_types", "shuffle", "shuffle_relative", "rotate")


def need_extension(t: Fixture, extension: str) -> None:
    if extension and (extension not in IN_OPENCL_C_3_1 or t.device.language < "CL3.1"):
        t.need(f"cl_khr_subgroup_{extension}")


@suite.test(
    Tag.KHRONOS, each=ORIGINS, cases=axes(function=CORE.overloads, group=MORE_SHAPES), effort=4
)
def test_subgroup_functions(
    t: Fixture, origin: Origin, function: Overload, group: GridSizes
) -> None:
    """Votes, broadcasts, reductions and scans are right in each sub-group."""
    CORE.check(t, function, group)


@suite.test(
    Tag.KHRONOS,
    cases=axes(function=EXTENDED_TYPES.overloads, group=SHAPES),
    family="extended_types",
    effort=20,
)
def test_subgroup_functions_extended_types(
    t: Fixture, function: Overload, group: GridSizes
) -> None:
    """The same functions take small integers, and a broadcast takes vectors."""
    need_extension(t, "extended_types")
    EXTENDED_TYPES.check(t, function, group)


def _add_test(extension: str, family: Family) -> None:
    @suite.test(
        Tag.KHRONOS,
        name=f"test_subgroup_functions_{extension}",
        cases=axes(function=family.overloads, group=LAUNCHES),
        family=extension,
        effort=20,
    )
    def test(t: Fixture, function: Overload, group: tuple[GridSizes, bool]) -> None:
        """Each function of the extension is right, whichever items of a sub-group call it."""
        need_extension(t, extension)
        family.check(t, function, *group)


FAMILIES = {extension: Family(functions) for extension, functions in EXTENSIONS.items()}
for _extension, _family in FAMILIES.items():
    _add_test(_extension, _family)

PREDICATES = {
    overload.label.removesuffix("_nonzero"): (extension, family, overload)
    for extension, family in ({"": CORE} | FAMILIES).items()
    for overload in family.with_any_truth
}


@suite.test(cases=axes(function=PREDICATES), effort=20)
def test_any_number_is_true(t: Fixture, function: tuple[str, Family, Overload]) -> None:
    """A predicate is true if it is not 0, whichever of its bits are set."""
    extension, family, overload = function
    need_extension(t, extension)
    family.check(t, overload, SHAPES["101"])
