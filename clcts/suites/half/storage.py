"""What the loads and the stores share."""

from __future__ import annotations

import numpy as np

from clcts.harness import (
    Allowed,
    Array,
    DeviceInfo,
    converted,
    for_device,
    is_subnormal,
    or_zero,
)


def suffix(width: int) -> str:
    return str(width) * (width > 1)


def stride(width: int, is_aligned: bool) -> int:
    """How many halves one step of the offset is."""
    return 4 if width == 3 and is_aligned else width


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


# Room for three vectors of sixteen halves and one more half, at any alignment that is needed.
SLOT = 128


def slot(space: str) -> str:
    """Statements that make `bytes` point to a work-item's own memory. They are bytes, so that C's
    rules on aliasing let them be read as halves."""
    own = f"uchar own[{SLOT}] __attribute__((aligned(32)));\n"
    places = {
        "private": "own",
        "global": f"spare + {SLOT} * i",
        "local": f"(local uchar *)shared + {SLOT} * get_local_id(0)",
    }
    if space != "generic":
        return f"{own * (space == 'private')}{space} uchar *bytes = {places[space]};"
    first, second, third = (f"(uchar *)({place})" for place in places.values())
    return f"{own}uchar *bytes = i % 3 == 0 ? {first} : i % 3 == 1 ? {second} : {third};"


def read_back(width: int, bytes_at: str) -> str:
    """The bits of so many halves."""
    if width == 3:
        return f"(ushort3)({read_back(2, bytes_at)}, {read_back(1, f'{bytes_at} + 4')})"
    if width == 16:
        return f"(ushort16)({read_back(8, bytes_at)}, {read_back(8, f'{bytes_at} + 16')})"
    return f"as_ushort{suffix(width)}(vload{2 * width}(0, {bytes_at}))"


def write(width: int, bits: str, bytes_at: str) -> str:
    """Statements that put the bits of so many halves there."""
    if width in (3, 16):
        low, rest = (2, "z") if width == 3 else (8, "hi")
        second = write(width - low, f"({bits}).{rest}", f"{bytes_at} + {2 * low}")
        return f"{write(low, f'({bits}).lo', bytes_at)} {second}"
    return f"vstore{2 * width}(as_uchar{2 * width}({bits}), 0, {bytes_at});"
