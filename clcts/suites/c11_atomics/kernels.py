"""A kernel for each function, type and place. It calls the function in several forms, each on
cells of its own."""

from dataclasses import dataclass, replace
from functools import cache, partial

from clcts.harness import (
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    LONG,
    UINT,
    ULONG,
    Element,
    Fixture,
    Info,
    KernelSet,
)

from .forms import NEEDS, Form, forms

GROUP = 16
# A work-group that is more than any device runs in lockstep. It has too few cells for each item to
# have its own, so it leaves out the forms of sub-group scope.
CROWD = 256
PROGRAM_GROUPS = 3
# In place of the count of failed compares, if a strong one failed for equal values.
SPURIOUS = 2**31


@dataclass(frozen=True)
class Place:
    """Where the cells are. With a `pointer`, a function that takes one does the work."""

    label: str
    spaces: tuple[str, ...]
    cells: str
    pointer: str | None = None
    needs: tuple[str, ...] = ()


GLOBAL = Place("global", ("global",), "all")
GENERIC = Place("generic", ("global", "local"), "(is_local ? (A *)pool : all)", "", ("generic",))
PLACES = (
    GLOBAL,
    Place("local", ("local",), "pool"),
    Place("declared", ("local",), "own", "local"),
    Place("program", ("global",), "(${name}_cells + first)", "global", ("program_variables",)),
    GENERIC,
)

WIDE = [replace(scalar, needs=(*scalar.needs, "atomics_64")) for scalar in (LONG, ULONG, DOUBLE)]
ADDRESSES = [
    replace(scalar, label=name, c_name=name, needs=("address_atomics",))
    for scalar, name in zip(
        (LONG, ULONG) * 2, ("intptr_t", "uintptr_t", "ptrdiff_t", "size_t"), strict=True
    )
]
INTEGERS = (INT, UINT, *WIDE[:2], *ADDRESSES)
EVERY_TYPE = (*INTEGERS, FLOAT, WIDE[2], HALF)
FLAG = replace(UINT, label="flag")

# What cl_ext_float_atomics adds, as the bit of each capability in global memory.
_FLOAT_BITS = {"fetch_add": 2, "fetch_sub": 2, "fetch_min": 4, "fetch_max": 4}
_FLOAT_QUERIES = {
    "half": Info.DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT,
    "float": Info.DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT,
    "double": Info.DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT,
}


@dataclass(frozen=True)
class Offer:
    """What a device has of the optional orders and scopes, and its floating-point capabilities.
    If it `is_thorough`, every type and place gets every form. `expected` is the space of the
    value that a compare expects."""

    features: frozenset[str]
    floats: tuple[int, ...]
    is_thorough: bool
    expected: str

    @staticmethod
    def of(t: Fixture, is_thorough: bool, expected: str) -> "Offer":
        features = frozenset(filter(t.device.has, set().union(*NEEDS.values())))
        asked = _FLOAT_QUERIES.values() if t.device.has("cl_ext_float_atomics") else ()
        floats = tuple(int(t.query(t.device_id, name)) for name in asked)
        return Offer(features, floats, is_thorough, expected)

    def has(self, key: str, scalar: Element, place: Place) -> bool:
        if scalar.dtype.kind != "f":
            return True
        bits = _FLOAT_BITS.get(key, 0)
        bits |= scalar == HALF and not (bits and place is GLOBAL)  # the kernel loads or stores
        wanted = sum(bits << 16 if space == "local" else bits for space in place.spaces)
        told = dict(zip(_FLOAT_QUERIES, self.floats, strict=False)).get(scalar.label, 0)
        return told & wanted == wanted

    def forms(self, key: str, scalar: Element, place: Place) -> list[Form]:
        """`int` and the flag get every combination, as arguments in the two named spaces."""
        if self.is_thorough or (scalar in (INT, FLAG) and place in PLACES[:2]):
            return forms(key, self.features, None, False, self.expected)
        turn = (*EVERY_TYPE, FLAG).index(scalar) + PLACES.index(place)
        return forms(key, self.features, turn, place in (GLOBAL, GENERIC), self.expected)


def sized(t: Fixture, scalar: Element) -> Element:
    """The type as the device has it."""
    if scalar in ADDRESSES and t.device.address_bits == 32:
        return INT if scalar.dtype.kind == "i" else UINT
    return scalar


def keys_of(key: str) -> tuple[str, ...]:
    """The functions that a test's kernel calls on a cell, in turn."""
    pairs = {"fetch_orand": ("fetch_or", "fetch_and"), "fetch_xor2": ("fetch_xor",) * 2}
    return pairs.get(key, (key,))


def types_of(key: str) -> tuple[Element, ...]:
    if key.startswith("flag"):
        return (FLAG,)
    if key.startswith(("fetch_and", "fetch_or", "fetch_xor")):
        return INTEGERS
    return EVERY_TYPE[:-1] if key == "init" or key.startswith("compare") else EVERY_TYPE


def _statement(key: str, scalar: Element, form: Form) -> str:
    function, cell = f"atomic_{key}", "AT"
    if key == "init":
        return f"{function}({cell}, x[i]);"
    if key in ("store", "flag_clear"):
        return form.call(function, cell, *(["x[i]"] if key == "store" else [])) + ";"
    if key in ("load", "flag_test_and_set"):
        return f"olds[i] = {form.call(function, cell)};"
    if key.startswith("compare"):
        seen = {"private": "mine", "global": "olds[i]", "local": "near[get_local_id(0)]"}[
            form.expected
        ]
        call = form.call(function, cell, f"&{seen}", "x[i]")
        loop = f"for (k = 0; k < tries && !{call}; k++);"
        if key.endswith("strong"):
            spurious = f"if ({seen} == guess) k = {SPURIOUS - 1};"
            loop = f"for (k = 0; k < tries && (guess = {seen}, !{call}); k++) {spurious}"
        return f"{seen} = olds[i];\n    {loop}\n    olds[i] = {seen}, misses[i] = k;"
    is_offset = key in ("fetch_add", "fetch_sub") and scalar.label.endswith("intptr_t")
    return f"olds[i] = {form.call(function, cell, ('(ptrdiff_t)' if is_offset else '') + 'x[i]')};"


def _block(key: str, scalar: Element, form: Form) -> str:
    text = "".join(
        f"    {_statement(each, scalar, form)}\n    i += get_global_size(0);\n"
        for each in keys_of(key)
    )
    is_narrow = form.reach == "sub_group"
    return f"    if (get_local_size(0) <= {GROUP}) {{\n{text}    }}\n" if is_narrow else text


_PARAMETERS = """global const uint *which, global const T *x, global T *olds,
    global uint *misses, local T *near, uint tries"""
_RELAXED = "memory_order_relaxed, memory_scope_work_group"
# How the cells that are not the buffer's get their values, and give them back.
_MOVES = {
    False: ("atomic_init({}, copy[first + k]);", f"atomic_load_explicit({{}}, {_RELAXED})"),
    True: (
        f"atomic_flag_clear_explicit({{0}}, {_RELAXED});\n"
        f"        if (copy[first + k]) atomic_flag_test_and_set_explicit({{0}}, {_RELAXED});",
        f"atomic_flag_test_and_set_explicit({{}}, {_RELAXED})",
    ),
}


def _text(key: str, offer: Offer, scalar: Element, place: Place) -> str:
    if not offer.has(key, scalar, place):
        return ""
    chosen, cells = offer.forms(key, scalar, place), place.cells
    bank, top, setup = len(chosen) * GROUP, "", ""
    work = "    uint i = get_global_id(0), k;\n    T mine, guess;\n"
    work += "".join(_block(key, scalar, form) for form in chosen)
    if place.pointer is not None:
        top = (
            f"static void ${{name}}_work(volatile {place.pointer} "
            f"A *cells, {_PARAMETERS})\n{{\n{work}}}\n"
        )
        work = f"    ${{name}}_work({cells}, which, x, olds, misses, near, tries);\n"
    if place.label == "program":
        start = " = {ATOMIC_FLAG_INIT}" if scalar == FLAG else ""
        top = f"global A ${{name}}_cells[{PROGRAM_GROUPS * bank}]{start};\n{top}"
    if place.label == "declared":
        setup = f"    local A own[{bank}];\n"
    if place is not GLOBAL:
        put, take = (move.format(f"{cells} + k") for move in _MOVES[scalar == FLAG])
        if scalar == HALF:  # it has no atomic_init
            put = f"atomic_store_explicit({cells} + k, copy[first + k], {_RELAXED});"
        each = f"for (uint k = get_local_id(0); k < {bank} && is_local; k += get_local_size(0))"
        barrier = "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
        setup += (
            f"    uint first = get_group_id(0) * {bank};\n    global T *copy = (global T *)all;\n"
        )
        setup += f"    {each} {{\n        {put}\n    }}\n{barrier}"
        work += f"{barrier}    {each}\n        copy[first + k] = {take};\n"
    return f"""
#define T {scalar.c_name}
#define A atomic_{scalar.label}
#define AT {cells if place.pointer is None else "cells"} + which[i]
{top}kernel void $name(global A *all, local A *pool, uint is_local, {_PARAMETERS})
{{
{setup}{work}}}
#undef T
#undef A
#undef AT"""


@cache
def kernels(key: str, offer: Offer) -> KernelSet:
    text = partial(_text, key, offer)
    return KernelSet(
        text,
        per_build=5 if offer.is_thorough or offer.expected != "private" else 20,
        needs=sorted(offer.features),
        scalar=types_of(key),
        place=PLACES,
    )
