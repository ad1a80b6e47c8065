"""What a load or a store of halves may give, and the values that are hard to store."""

from collections.abc import Iterator, Sequence

import numpy as np

from clcts.harness import Allowed, Array, DeviceInfo, Draws, Element, converted, for_device
from clcts.harness.support import is_subnormal, or_zero


def loaded(device: DeviceInfo, halves: Array) -> Allowed:
    """Only the embedded profile may flush a subnormal half, whatever its arithmetic does."""
    halves = halves.reshape(-1)
    exact = converted(halves, np.dtype("f4"), "rte")
    return or_zero(exact, is_subnormal(halves) & device.has("embedded"))


def stored(roundings: set[str], device: DeviceInfo, values: Array) -> Allowed:
    def bounds(x: Array) -> Allowed:
        first, *others = (
            converted(x, np.dtype("f2"), mode, device.has("embedded")) for mode in sorted(roundings)
        )
        return first.or_where(np.ones(len(x), bool), others[0]) if others else first

    return for_device(bounds, [values], device)


def beside_halves(scalar: Element, d: Draws) -> Iterator[Sequence[Array]]:
    """Every finite half and every midpoint after one, and a neighbour on each side of both. A
    double may also lie just where a rounding to float would hide which side it is on."""
    halves = np.arange(0x7C00, dtype=np.uint16).view(np.float16).astype(scalar.dtype)
    marks = np.concatenate([halves, (halves + np.append(halves[1:], 2**16)) / 2]).astype(
        scalar.dtype
    )
    signs = np.resize(d.signs(), len(marks) + 2)
    sides = (
        marks,
        np.nextafter(marks, scalar.dtype.type(0)),
        np.nextafter(marks, scalar.dtype.type(np.inf)),
    )
    for n, values in enumerate(sides if d.piece is None else ()):
        yield [values * signs[n:][: len(marks)]]
    yield [d.near(d.among(marks) * d.signs(), scalar.dtype, 32)]
