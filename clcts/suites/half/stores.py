"""vstore_half and vstorea_half, from float and double, in each rounding, to each address space."""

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
    Element,
    Fixture,
    Operation,
    Operations,
    Tag,
    exactly,
)
from clcts.harness.support import ROUNDINGS, default_rounding
from clcts.models.halves import beside_halves, stored

from . import suite
from .storage import SLOT, read_back, slot, stride, suffix

SPACES = ("global", "local", "private", "generic")
# As a half it is a NaN. Its two bytes are the same.
_FILL = 0x7D7D


def _store(is_aligned: bool, rounding: str, scalar: Element, space: str, width: int) -> Operation:
    """At an offset of 1, from a pointer that has only the alignment that it must. The halves on
    either side must stay as they are; the fourth of an aligned vector of three need not."""
    step, skew = stride(width, is_aligned), int(not is_aligned)
    start = 2 * (step + skew)
    end, mode = start + 2 * step, (f"_{rounding}" if rounding else "")
    name = f"vstore{'a' if is_aligned else ''}_half{suffix(width)}{mode}"
    before, after = (read_back(1, "bytes", at) for at in (start - 2, end))
    lines = [
        slot(space),
        f"for (int k = {start - 2}; k < {end + 2}; k++) bytes[k] = {_FILL & 255};",
        f"{name}(x, 1, ({space.replace('generic', '')} half *)bytes + {skew});",
        f"{USHORT.vector(width).c_name} stored = {read_back(width, 'bytes', start)};",
        f"ushort beside = {before} == {_FILL} ? {after} : {before};",
    ]

    def model(device: DeviceInfo, x: Array) -> list[Allowed]:
        roundings = {rounding} if rounding else {"rte", default_rounding(device, scalar.dtype)}
        return [stored(roundings, device, x), exactly(np.full(len(x), _FILL, np.uint16))]

    return Operation(
        [scalar.vector(width)],
        {
            "stored": USHORT.vector(width),
            f"({USHORT.vector(width).c_name})(beside)": USHORT.vector(width),
        },
        model,
        lambda draws: draws.operands([scalar.dtype], partial(beside_halves, scalar)),
        first="\n".join(lines),
        needs=("generic",) if space == "generic" else (),
        spare=SLOT if space in ("global", "generic") else 0,
        shared=SLOT if space in ("local", "generic") else 0,
        volume=2**32,
    )


def _register(is_aligned: bool, rounding: str) -> None:
    stores = Operations(
        partial(_store, is_aligned, rounding),
        scalar=(FLOAT, DOUBLE),
        space=SPACES,
        width=ALL_WIDTHS[is_aligned:],
    )
    name = f"test_vstore{'a' if is_aligned else ''}_half{f'_{rounding}' if rounding else ''}"

    @suite.test(Tag.KHRONOS, name=name, cases=stores.axes, family=name, effort=40, sweeps=True)
    def test(t: Fixture, scalar: Element, space: str, width: int) -> None:
        """Each lane is rounded once, as asked, and nothing else is written."""
        stores.check(t, scalar, space, width)


for aligned in False, True:
    for each in "", *ROUNDINGS:
        _register(aligned, each)
