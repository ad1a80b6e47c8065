"""vload_half and vloada_half, of every half, from each address space."""

from functools import partial

import numpy as np

from clcts.harness import (
    ALL_WIDTHS,
    DOUBLE,
    FLOAT,
    USHORT,
    Allowed,
    Array,
    DeviceInfo,
    Draws,
    Element,
    Fixture,
    Operation,
    Operations,
    Tag,
)
from clcts.harness.support import is_subnormal, or_zero
from clcts.models.halves import loaded

from . import suite
from .storage import SLOT, read_back, slot, stride, suffix, write

SPACES = ("global", "constant", "local", "private", "generic")


def _halves(width: int, draws: Draws) -> list[Array]:
    (every,) = draws.operands([np.dtype("f2")])
    return [every.reshape(-1, width)]


def _load(is_aligned: bool, space: str, width: int) -> Operation:
    """Global and constant memory are read where the operands lie. For any other space they are
    copied to an offset of 1, from a pointer that has only the alignment that it must."""
    step = stride(width, is_aligned)
    name, lines = f"vload{'a' if is_aligned else ''}_half{suffix(width)}", []
    call = f"{name}(i, (const {space} half *)in)"
    if space not in ("global", "constant"):
        start = step + (not is_aligned)
        lines = [slot(space), write(step, "x", "bytes", 2 * start)]
        call = (
            f"{name}(1, (const {space.replace('generic', '')} half *)bytes + {int(not is_aligned)})"
        )
    return Operation(
        [USHORT.vector(step)],
        {call: FLOAT.vector(width)},
        lambda device, x: loaded(device, x[:, :width]),
        partial(_halves, step),
        own_inputs=True,
        first="\n".join(lines),
        needs=("generic",) if space == "generic" else (),
        source="constant" if space == "constant" else "global",
        spare=SLOT if space == "generic" else 0,
        shared=SLOT if space in ("local", "generic") else 0,
    )


LOADS = Operations(partial(_load, False), space=SPACES, width=ALL_WIDTHS)
ALIGNED_LOADS = Operations(partial(_load, True), space=SPACES, width=ALL_WIDTHS[1:])


@suite.test(Tag.KHRONOS, cases=LOADS.axes, effort=20)
def test_vload_half(t: Fixture, space: str, width: int) -> None:
    """Every half becomes the float of the same value."""
    LOADS.check(t, space, width)


@suite.test(Tag.KHRONOS, cases=ALIGNED_LOADS.axes, effort=20)
def test_vloada_half(t: Fixture, space: str, width: int) -> None:
    """Every half becomes the float of the same value. Vectors of three lie four apart."""
    ALIGNED_LOADS.check(t, space, width)


def _round_trip(scalar: Element, form: str, width: int) -> Operation:
    is_aligned = form == "aligned" and width > 1
    step, name = stride(width, is_aligned), f"{'a' if is_aligned else ''}_half{suffix(width)}"
    value = f"convert_{scalar.vector(width).c_name}(vload{name}(i, (const global half *)in))"
    first = f"vstore{name}({value}, i, (global half *)spare);\n"
    first += f"global uchar *bytes = spare + {2 * step} * i;"

    def model(device: DeviceInfo, x: Array) -> Allowed:
        halves = x[:, :width].reshape(-1)
        return or_zero(
            Allowed.between(halves, halves), is_subnormal(halves) & device.has("embedded")
        )

    return Operation(
        [USHORT.vector(step)],
        {"stored": USHORT.vector(width)},
        model,
        partial(_halves, step),
        own_inputs=True,
        first=f"{first}\n{USHORT.vector(width).c_name} stored = {read_back(width, 'bytes', 0)};",
        needs=scalar.needs,
        spare=2 * step,
    )


ROUND_TRIPS = Operations(
    _round_trip, scalar=(FLOAT, DOUBLE), form=("packed", "aligned"), width=ALL_WIDTHS
)


@suite.test(Tag.KHRONOS, cases=ROUND_TRIPS.axes, upstream="roundTrip", effort=20)
def test_roundtrip(t: Fixture, scalar: Element, form: str, width: int) -> None:
    """Every half that is loaded and stored again is as it was."""
    ROUND_TRIPS.check(t, scalar, form, width)
