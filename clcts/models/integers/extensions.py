"""The operations of cl_khr_extended_bit_ops and cl_khr_integer_dot_product."""

from functools import partial

import numpy as np

from clcts.harness import (
    INT,
    UCHAR,
    UINT,
    Allowed,
    Array,
    Draws,
    Element,
    Operation,
    exactly,
    integer,
)
from clcts.models.integers.numbers import bits, saturated


def _fields(scalar: Element, count: int, draws: Draws) -> list[Array]:
    """So many values, an offset and a length. Each valid pair of those starts a vector of every
    width, if --elements leaves room."""
    size, dtype = bits(scalar), scalar.dtype
    pairs = np.array([(at, n) for at in range(size + 1) for n in range(size + 1 - at)], np.uint32)
    families = [[draws.bits(dtype) for _ in range(count)] for _ in range(8)]
    values = draws.shuffled(families, [dtype] * count)
    # A prime has no common factor with a width.
    places = (np.arange(len(values[0])) + draws.key % 2**32 % 2153) % 2153 % len(pairs)
    return [*values, *pairs[places].T]


def _mask(count: Array) -> Array:
    return np.where(
        count == 64, ~np.uint64(0), (np.uint64(1) << count.astype(np.uint64)) - np.uint64(1)
    )


def bit_extract(scalar: Element, width: int) -> Operation:
    signed, unsigned = (integer(scalar.size, sign) for sign in (True, False))

    def model(device: object, x: Array, offset: Array, count: Array) -> list[Allowed]:
        mask = _mask(count)
        field = x.astype(np.uint64) >> offset.astype(np.uint64) & mask
        extended = np.where(field > mask >> np.uint64(1), field | ~mask, field)
        return [exactly(extended.astype(signed.dtype)), exactly(field.astype(unsigned.dtype))]

    results = {
        "bitfield_extract_signed(x, y, z)": signed.vector(width),
        "bitfield_extract_unsigned(x, y, z)": unsigned.vector(width),
    }
    inputs = partial(_fields, scalar, 1)
    return Operation([scalar.vector(width), UINT, UINT], results, model, inputs, scale=2.5)


def bit_insert(scalar: Element, width: int) -> Operation:
    def model(device: object, x: Array, y: Array, offset: Array, count: Array) -> Allowed:
        base, new, shift = (v.astype(np.uint64) for v in (x, y, offset))
        mask = _mask(count) << shift
        return exactly((base & ~mask | new << shift & mask).astype(x.dtype))

    vector, inputs = scalar.vector(width), partial(_fields, scalar, 2)
    results = {"bitfield_insert(x, y, z, w)": vector}
    return Operation([vector, vector, UINT, UINT], results, model, inputs, scale=2.5)


def bit_reverse(scalar: Element, width: int) -> Operation:
    def model(device: object, x: Array) -> Allowed:
        backwards = np.unpackbits(x.byteswap().view(np.uint8), bitorder="little")
        return exactly(np.packbits(backwards).view(x.dtype))

    return Operation([scalar.vector(width)], {"bit_reverse(x)": scalar.vector(width)}, model)


def dot_product(form: str, left: Element, right: Element) -> Operation:
    total = UINT if left is right is UCHAR else INT

    def inputs(d: Draws) -> list[Array]:
        """Many a sum ends beside a limit of the accumulator."""
        lanes = d.operands([left.dtype, right.dtype])
        ends = (np.array([0, 127, 128, 255], np.uint8).view(x.dtype) for x in lanes)
        x, y = (
            np.stack([d.choose(d.among(column), d.among(end)) for _ in range(4)], axis=1)
            for column, end in zip(lanes, ends, strict=True)
        )
        limits, products = np.iinfo(total.dtype), (x.astype(np.int64) * y).sum(axis=1)
        near = d.near(d.among([limits.min, limits.max]) - products * d.below(2), total.dtype, 17)
        return [x, y, d.choose(near, d.bits(total.dtype))[:, None]]

    def model(device: object, x: Array, y: Array, z: Array) -> list[Allowed]:
        products = (x.astype(np.int64) * y).sum(axis=1)
        sums = products, saturated(products + z[:, 0], total)
        return [exactly(values.astype(total.dtype)) for values in sums]

    signs = "".join("u" if x is UCHAR else "s" for x in (left, right))
    suffix = f"_4x8packed_{signs}_{total.label}" if form == "packed" else ""
    factors = "as_uint(x), as_uint(y)" if form == "packed" else "x, y"
    return Operation(
        [left.vector(4), right.vector(4), total],
        {f"dot{suffix}({factors})": total, f"dot_acc_sat{suffix}({factors}, z)": total},
        model,
        inputs,
        own_inputs=True,
        scale=8,
        volume=2**29,
    )
