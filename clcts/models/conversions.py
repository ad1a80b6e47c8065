"""Where a conversion is hard, and what it may give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from clcts.harness import Allowed, Array, DeviceInfo, Draws, Element, converted, exactly, for_device
from clcts.harness.support import default_rounding, may_flush

_TO_WHOLE = {"rte": np.rint, "rtz": np.trunc, "rtp": np.ceil, "rtn": np.floor, "default": np.trunc}


@dataclass(frozen=True)
class Target:
    scalar: Element
    saturates: bool = False

    @property
    def label(self) -> str:
        return self.scalar.label + ("_sat" if self.saturates else "")

    @property
    def needs(self) -> tuple[str, ...]:
        return self.scalar.needs


def _beside_integers(d: Draws, source: Element, target: Element) -> Iterator[Sequence[Array]]:
    """The target's limits, and for a float halves and whole numbers of every size within them."""
    limits, dtype = np.iinfo(target.dtype), source.dtype
    if dtype.kind != "f":
        ends = np.array([limits.min, limits.max, limits.max // 2, 0], target.dtype).astype(dtype)
        yield [d.near(d.among(ends), dtype, 2)]
        yield [d.bits(target.dtype).astype(dtype)]
        return
    ends = d.among([float(limits.min), float(limits.max), 0]) + d.among([0, 0.5, -0.5, 1, -1])
    yield [d.near(ends, dtype, 2)]
    for parts in 1, 2:
        yield [d.near(np.trunc(d.binades(0, limits.bits + 1)) / parts, dtype, 1)]
    yield [d.between(float(limits.min), float(limits.max))]


def _beside_floats(d: Draws, source: Element, target: Element) -> Iterator[Sequence[Array]]:
    """Values of the target and the midpoints between two, each also with one more bit far below."""
    limits, dtype = np.finfo(target.dtype), source.dtype
    digits = limits.nmant + 1
    if dtype.kind == "f":
        least = limits.minexp - limits.nmant
        sizes = [d.binades(least - 2, limits.maxexp, digits + 1), d.binades(-4, 4, digits + 1)]
        sizes.append(d.binades(least - 2, limits.minexp + 1, d.below(digits) + 1))
        top, tiny = float(limits.max), float(limits.smallest_normal)
        ends = [
            top,
            top + 2.0 ** (limits.maxexp - digits - 1),
            tiny,
            tiny * (1 - float(limits.eps) / 2),
        ]
        sizes.append(d.among(ends) * d.signs())
        yield from ([d.near(values, dtype, bits)] for values in sizes for bits in (1, 52))
        return
    size = 8 * dtype.itemsize
    for most in size, size, min(size, limits.maxexp + 1):
        cut = np.maximum(most - digits - 1, 0)
        high = (
            (d.bits(np.dtype("u8")) | np.uint64(2**63))
            >> np.uint64(64 - most + cut)
            << np.uint64(cut)
        )
        values = high >> d.below(cut + 2).astype(np.uint64)
        far = (np.uint64(1) << d.below(cut + 1).astype(np.uint64)) * d.below(2).astype(np.uint64)
        values = d.choose(values, values + far, values - far).astype(dtype)
        yield [d.near(d.choose(values, -values), dtype, 1)]


def inputs(source: Element, target: Element, draws: Draws) -> list[Array]:
    aim = _beside_floats if target.dtype.kind == "f" else _beside_integers
    return draws.operands([source.dtype], lambda d: aim(d, source, target))


def _integer_to_integer(x: Array, target: Target) -> Allowed:
    """Out of range and without saturation, C99 leaves a signed result to the implementation."""
    own, limits = np.iinfo(x.dtype), np.iinfo(target.scalar.dtype)
    ends = (x.dtype.type(end) for end in (max(own.min, limits.min), min(own.max, limits.max)))
    clipped = np.clip(x, *ends)
    values = (clipped if target.saturates else x).astype(target.scalar.dtype)
    return exactly(values, (clipped != x) & (limits.min < 0 and not target.saturates))


def _float_to_integer(x: Array, target: Target, rounding: str, has_nan_rule: bool) -> Allowed:
    """A float holds the least integer and the one past the greatest, as they are powers of two."""
    whole = _TO_WHOLE[rounding](x.astype(np.promote_types(x.dtype, np.float32), copy=False))
    dtype, limits = target.scalar.dtype, np.iinfo(target.scalar.dtype)
    least, beyond = whole.dtype.type(limits.min), whole.dtype.type(float(limits.max + 1))
    is_above, is_nan = whole >= beyond, np.isnan(whole)
    undefined = (is_nan & (not has_nan_rule)) if target.saturates else is_above | ~(whole >= least)
    np.clip(whole, least, np.nextafter(beyond, least), out=whole)
    whole[is_nan] = 0
    values = whole.astype(dtype)
    values[is_above] = limits.max
    return exactly(values, undefined)


def model(
    target: Target, rounding: str, device: DeviceInfo, x: Array, *, is_spirv: bool = False
) -> Allowed:
    """A NaN saturates to 0 in SPIR-V, and in OpenCL C from 3.1 on."""
    dtype = target.scalar.dtype

    def bounds(x: Array) -> Allowed:
        if dtype.kind == "f":
            mode = default_rounding(device, dtype) if rounding == "default" else rounding
            allowed = converted(x, dtype, mode, may_flush(device, dtype))
            is_open = dtype.itemsize == 2 and not device.has("fp16_infinities")
            return allowed.or_anything(is_open & ~(abs(x.astype(np.float64)) <= 65504))
        if x.dtype.kind == "f":
            return _float_to_integer(x, target, rounding, is_spirv or device.language >= "CL3.1")
        return _integer_to_integer(x, target)

    allowed = for_device(bounds, [x], device)
    if x.dtype == np.float16 and not device.has("fp16_infinities"):
        return allowed.or_anything(~np.isfinite(x))
    return allowed


def unchanged(device: DeviceInfo, x: Array) -> Allowed:
    """A conversion to the operand's own type has no effect, even on a device that flushes."""
    has_none = x.dtype == np.float16 and not device.has("fp16_infinities")
    return Allowed.between(x, x).or_anything(has_none & ~np.isfinite(x))
