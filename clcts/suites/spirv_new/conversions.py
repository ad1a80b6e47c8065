"""Conversions between numbers, with their decorations, and casts of their bits."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from clcts.harness import (
    ALL_WIDTHS,
    DOUBLE,
    FLOAT,
    FLOATS,
    HALF,
    INTEGERS,
    UCHAR,
    UINT,
    ULONG,
    USHORT,
    Allowed,
    Array,
    DeviceInfo,
    Element,
    Operation,
    exactly,
)
from clcts.harness.support import ROUNDINGS
from clcts.models import conversions as models
from clcts.models.conversions import Target

from .building import table
from .snippets import snippet

_SIGNED, _UNSIGNED = INTEGERS[::2], INTEGERS[1::2]
_OPCODES = {
    "fi": "ConvertFToS",
    "fu": "ConvertFToU",
    "if": "ConvertSToF",
    "uf": "ConvertUToF",
    "ff": "FConvert",
    "ii": "SConvert",
    "uu": "UConvert",
    "iu": "SatConvertSToU",
    "ui": "SatConvertUToS",
}


@dataclass(frozen=True)
class Pair:
    source: Element
    target: Element

    @property
    def label(self) -> str:
        return f"{self.source.label}_to_{self.target.label}"

    @property
    def needs(self) -> tuple[str, ...]:
        return *self.source.needs, *self.target.needs

    @property
    def opcode(self) -> str:
        return _OPCODES[self.source.dtype.kind + self.target.dtype.kind]


def conversion(pair: Pair, how: str = "plain", width: int = 1) -> Operation:
    """`how` may have `sat`, and one of the `ROUNDINGS`."""
    rounding = next((x for x in ROUNDINGS if x in how), "default")
    target = Target(pair.target, "sat" in how or pair.opcode.startswith("Sat"))
    text = f"Op{pair.opcode} %{pair.target.vector(width).c_name} %x"
    text += " @SaturatedConversion" if "sat" in how else ""
    text += f" @FPRoundingMode {rounding.upper()}" if rounding in ROUNDINGS else ""

    def model(device: DeviceInfo, x: Array) -> Allowed:
        if pair.opcode in ("SConvert", "UConvert") and not target.saturates:
            return exactly(x.astype(pair.target.dtype))
        return models.model(target, rounding, device, x, is_spirv=True)

    inputs = partial(models.inputs, pair.source, pair.target)
    results = {text: pair.target.vector(width)}
    return Operation([pair.source.vector(width)], results, model, inputs, scale=1 / 4)


def _register(opcode: str, decorations: tuple[str, ...]) -> None:
    every = (Pair(x, y) for x in (*INTEGERS, *FLOATS) for y in (*INTEGERS, *FLOATS) if x is not y)
    pairs = [pair for pair in every if pair.opcode == opcode]
    summary = "Each lane is rounded and saturated as asked, wherever the result is defined."
    table("core", {opcode: conversion}, summary, pair=pairs, width=ALL_WIDTHS)
    if decorations:
        rows = {f"{opcode}_decorated": conversion}
        table("core", rows, summary, pair=pairs, how=decorations, width=(1, 3))


for _opcode in "ConvertFToS", "ConvertFToU":
    _register(_opcode, (*ROUNDINGS, "sat", *(f"sat_{x}" for x in ROUNDINGS)))
for _opcode in "ConvertSToF", "ConvertUToF", "FConvert":
    _register(_opcode, ROUNDINGS)
for _opcode in "SConvert", "UConvert":
    _register(_opcode, ("sat",))
for _opcode in "SatConvertSToU", "SatConvertUToS":
    _register(_opcode, ())


def _bitcast(pair: Pair) -> Operation:
    """A float that comes of other bits is normal too."""
    source, target = pair.source, pair.target

    def valid(x: Array) -> list[Array]:
        words = np.ascontiguousarray(x).reshape(len(x), -1).view(f"u{target.dtype.itemsize}")
        keep, force = (
            words.dtype.type(bits % 2 ** (8 * words.itemsize))
            for bits in (target.keep, target.force)
        )
        return [(words & keep | force).view(source.dtype)]

    def model(x: Array) -> Array:
        lanes = np.ascontiguousarray(x).reshape(len(x), -1).view(target.dtype)
        return lanes if target.width > 1 else lanes[:, 0]

    return snippet([source], f"OpBitcast %{target.c_name} %x", target, model, valid=valid)


_SAME_SIZE = [
    *((UINT.vector(n), FLOAT.vector(n)) for n in ALL_WIDTHS),
    *((x.vector(n), y.vector(n)) for x, y in ((USHORT, HALF), (ULONG, DOUBLE)) for n in (1, 3)),
    *((UCHAR.vector(x.size), x) for x in (USHORT, UINT, ULONG, FLOAT, DOUBLE)),
    (UINT, HALF.vector(2)),
    (UINT.vector(2), ULONG),
    (UINT.vector(2), DOUBLE),
    (USHORT.vector(8), FLOAT.vector(4)),
    (UCHAR.vector(16), UINT.vector(4)),
    (UINT.vector(16), ULONG.vector(8)),
]
table(
    "core",
    {"Bitcast": _bitcast},
    "The bits stay as they are, and the first lane has the lowest.",
    pair=[Pair(*way) for x, y in _SAME_SIZE for way in ((x, y), (y, x))],
)
