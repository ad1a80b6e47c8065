"""Constants in the source, and constant buffers."""

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    FLOAT,
    INT,
    LONG,
    SHORT,
    UCHAR,
    UINT,
    USHORT,
    Allowed,
    Array,
    Element,
    Fixture,
    Formula,
    Formulas,
    KernelSet,
    Part,
    Tag,
)

from . import suite


def _values(scalar: Element, width: int) -> tuple[Array, list[str]]:
    """Six vectors and their literals. They are the same for each seed, so that drivers can cache
    the program."""
    numbers = np.random.default_rng(width).integers(1, 2**63, (6, width), np.uint64)
    is_float = scalar.dtype.kind == "f"
    values = (numbers % 2000 / 8 - 100.0625 if is_float else numbers).astype(scalar.dtype)
    return values, [scalar.vector(width).literal(*row) for row in values.tolist()]


def _fixed(scalar: Element, width: int) -> Part:
    vector, name = scalar.vector(width), f"{scalar.label}_{width}"
    values, literals = _values(scalar, width)
    table = np.vstack([values[:4], np.zeros_like(values[:1])])
    return Part(
        [
            Formula(f"table_{name}[k % 5]", vector, lambda v: table[v.k[:, 0] % 5]),
            Formula(f"lone_{name}", vector, values[4]),
            Formula(f"inner_{name}", vector, values[5]),
        ],
        {"k": UINT},
        before=f"constant {vector.c_name} table_{name}[5] = {{{', '.join(literals[:4])}}};\n"
        f"constant {vector.c_name} lone_{name} = {literals[4]};",
        outer=f"constant {vector.c_name} inner_{name} = {literals[5]};",
    )


# A device may count each variable as a constant argument, and need take only four.
FIXED = Formulas(_fixed, apart=["scalar", "width"], scalar=ALL_SCALARS, width=ALL_WIDTHS)


@suite.test(Tag.KHRONOS, cases=FIXED.axes, effort=3)
def test_constant_source(t: Fixture, scalar: Element, width: int) -> None:
    """Constants in the source hold their values, and the rest of an array is zero."""
    FIXED.check(t, scalar, width)


def _pointed_at(scalar: Element, width: int) -> Part:
    vector, name = scalar.vector(width), f"{scalar.label}_{width}"
    values, literals = _values(scalar, width)
    chosen = Formula(
        f"*(k & 1 ? &inner_{name} : pointer_{name})",
        vector,
        lambda v: values[np.where(v.k[:, 0] & 1, 5, 2)],
    )
    return Part(
        [chosen],
        {"k": UINT},
        before=f"constant {vector.c_name} table_{name}[4] = {{{', '.join(literals[:4])}}};\n"
        f"constant {vector.c_name} *constant pointer_{name} = table_{name} + 2;",
        outer=f"constant {vector.c_name} inner_{name} = {literals[5]};",
    )


POINTED_AT = Formulas(
    _pointed_at, apart=["scalar", "width"], scalar=(UCHAR, SHORT, FLOAT, LONG), width=(1, 3, 16)
)


@suite.test(cases=POINTED_AT.axes, effort=3)
def test_constant_pointer_initialiser(t: Fixture, scalar: Element, width: int) -> None:
    """A constant pointer starts at an element of a constant array."""
    POINTED_AT.check(t, scalar, width)


def _reinterpreted(pair: tuple[Element, Element]) -> Part:
    source, target = pair
    text = f"as_{target.c_name}({source.literal(*range(113, 113 + source.width))})"
    anything = Allowed.anything(REINTERPRETED.items * target.width, target.dtype)
    after = Formula("k + 1", UINT, lambda v: v.k + 1)
    return Part([Formula(text, target, lambda v: anything), after], {"k": UINT})


_RESIZED = ((USHORT, UCHAR.vector(2)), (UINT, USHORT.vector(2)), (UCHAR.vector(4), FLOAT))
REINTERPRETED = Formulas(
    _reinterpreted, apart=["pair"], pair={f"{x.c_name}_as_{y.c_name}": (x, y) for x, y in _RESIZED}
)


@suite.test(cases=REINTERPRETED.axes, effort=3)
def test_reinterpreted_literal(t: Fixture, pair: tuple[Element, Element]) -> None:
    """A kernel runs that takes a literal as lanes of another size, whose values are left open."""
    REINTERPRETED.check(t, pair)


LOOKUPS = KernelSet(
    """
kernel void $name(constant $type *first, constant $type *second, global const uint *index,
                  global $type *out)
{
    size_t i = get_global_id(0);
    out[2 * i] = first[index[i]];
    out[2 * i + 1] = (index[i] & 1 ? first : second)[index[0]];
}""",
    scalar=(UCHAR, INT, LONG, FLOAT),
    width=(1, 4),
)


@suite.test(Tag.KHRONOS, cases=LOOKUPS.axes)
def test_constant(t: Fixture, scalar: Element, width: int) -> None:
    """Two constant buffers are read, at places that differ by work-item and at a shared one."""
    vector = scalar.vector(width)
    count = min(t.device.max_constant_size, 2**16) // (4 * vector.size)
    first, second = t.array(vector, (2, count))
    index = t.array(UINT, 211, between=(0, count))
    index[1:3] = 0, count - 1
    chosen = np.stack([second[index[0]], first[index[0]]])[index & 1]
    model = np.stack([first[index], chosen], axis=1)
    t.compute(t.kernel(*LOOKUPS[scalar, width]), [first, second, index], model, len(index))
