"""The sizes of the types."""

from typing import Any

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    INT,
    LONG,
    UINT,
    Element,
    Fixture,
    Formula,
    Formulas,
    Part,
    Tag,
    axes,
)

from . import suite


def _address_size(v: Any) -> int:
    return int(v.device.address_bits // 8)


def _sized(sizes: dict[str, Any], needs: tuple[str, ...] = ()) -> Part:
    formulas = [Formula(f"sizeof({text})", UINT, size) for text, size in sizes.items()]
    return Part(formulas, needs=needs)


def _vectors(scalar: Element) -> Part:
    vectors = [scalar.vector(width) for width in ALL_WIDTHS]
    arrays = {f"{vector.c_name}[3]": 3 * vector.size for vector in vectors}
    return _sized({vector.c_name: vector.size for vector in vectors} | arrays, scalar.needs)


_WORDS = "size_t", "ptrdiff_t", "intptr_t", "uintptr_t", "global void *", "sizeof(int)", "in - out"
SIZES = {scalar.label: _vectors(scalar) for scalar in ALL_SCALARS} | {
    "half_storage": _sized({"half": 2}),
    "addresses": _sized(dict.fromkeys(_WORDS, _address_size)),
    "spellings": _sized(
        {"unsigned char": 1, "signed char": 1, "unsigned short int": 2, "unsigned": 4}
    ),
    "long_spellings": _sized(
        {"unsigned long": 8, "long int": 8, "1L": 8, "4294967296": 8}, LONG.needs
    ),
    "expressions": _sized(
        {"'a'": 4, "1.0f": 4, '"four"': 5, "+(char)1": 4, "1 < 2": 4, "(short4)1 < (short)2": 8}
    ),
    "unevaluated": Part([Formula("int k = 3; int size = sizeof(k++); k + size", INT, 7)]),
}
SIZE_OF = Formulas(lambda of: SIZES[of], items=1, of=list(SIZES))


@suite.test(Tag.KHRONOS, cases=axes(of=list(SIZES)))
def test_sizeof(t: Fixture, of: str) -> None:
    """Each type has its size, and a vector of three has that of four."""
    SIZE_OF.check(t, of)
