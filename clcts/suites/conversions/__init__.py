"""Conversions between all the arithmetic types, with and without saturation, in each rounding."""

from itertools import product

from clcts.harness import ALL_WIDTHS, Effect, Suite

# In the order by which upstream numbers its conversions.
_TYPES = "uchar char ushort short uint int half float double ulong long"
_ROUNDINGS = {"": "default", "_rte": "rte", "_rtp": "rtp", "_rtn": "rtn", "_rtz": "rtz"}
_NAMED = {
    f"{target}{sat}{suffix}_{source}": (
        f"conversions/test_conversions/source={source}/target={target}{sat}/rounding={rounding}"
    )
    for target, source in product(_TYPES.split(), repeat=2)
    for sat in (("",) if target in ("half", "float", "double") else ("", "_sat"))
    for suffix, rounding in _ROUNDINGS.items()
}

suite = Suite(
    "conversions",
    title="Conversions",
    words={"{}": Effect(numbered=[*_NAMED.values()], recorded=False)},
    choices=[{name: [selector] for name, selector in _NAMED.items()}],
    letters={
        **{str(n): Effect(only=[f"conversions/*/width={n}"], last_of="width") for n in ALL_WIDTHS},
        "d": Effect(without=["conversions/*=double"]),
        "h": Effect(without=["conversions/*=half"]),
        "a": Effect(sets="exhaustive"),
        "l": Effect(ignored="it only leaves out the checks of values, and clcts makes them all"),
        "z": Effect(refused="clcts takes the device's word on whether it flushes subnormals"),
    },
    only_computes=True,
)
