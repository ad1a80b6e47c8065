"""The statements, declarations and expressions that OpenCL C takes from C99."""

from collections.abc import Callable
from typing import Any

import numpy as np

from clcts.harness import UINT, Fixture, Formula, Formulas, Part, Tag

from . import suite

# Each is a text in `a` and `b`, and the same as a function of two numbers.
Table = dict[str, tuple[str, Callable[[int, int], int]]]

BRANCHES: Table = {
    "chain": (
        "uint r; if (a % 4 == 0) r = b; else if (a % 4 == 1) r = ~b; else if (b & 1) r = 7; "
        "else r = a; r",
        lambda a, b: [b, ~b][a % 4] if a % 4 < 2 else 7 if b & 1 else a,
    ),
    "nested": (
        "uint r = 1; if (a & 1) { if (b & 1) r = a; else r += b; } else if (b & 2) r = 0; r",
        lambda a, b: (a if b & 1 else 1 + b) if a & 1 else int(not b & 2),
    ),
    "guarded_store": (
        "uint own[2] = {a, b}; if (a % 5 < 2) own[a % 5] = 9; own[0] - own[1]",
        lambda a, b: [9 - b, a - 9][a % 5] if a % 5 < 2 else a - b,
    ),
    "guarded_load": (
        "uint r = b; global const uint *p = a & 1 ? (global const uint *)in : 0; "
        "if (p) r = p[i]; r",
        lambda a, b: a if a & 1 else b,
    ),
    "guarded_division": (
        "uint r = 5; if (b % 3) r = a / (b % 3); r",
        lambda a, b: a // (b % 3) if b % 3 else 5,
    ),
    "switch": (
        "uint r = b; switch (a % 7) { case 1: r++; case 2: r *= 3; break; default: r = 0; "
        "case 5: r += 2; }; r",
        lambda a, b: {1: 3 * b + 3, 2: 3 * b, 5: b + 2}.get(a % 7, 2),
    ),
    "goto": (
        "uint r = a; if (b & 1) goto over; r ^= b; over: r += 1; r",
        lambda a, b: (a if b & 1 else a ^ b) + 1,
    ),
}
LOOPS: Table = {
    "for": (
        "uint r = b; for (uint k = 0; k < a % 9; k++) r = r * 3 + 1; r",
        lambda a, b: b * 3 ** (a % 9) + 3 ** (a % 9) // 2,
    ),
    "while": ("uint r = 0; for (uint x = a; x; x &= x - 1) r++; r", lambda a, b: a.bit_count()),
    "do": (
        "uint r = 0, x = a % 4 * b; do r++; while (x /= 10); r",
        lambda a, b: len(str(a % 4 * b % 2**32)),
    ),
    "break": (
        "uint k = 0; while (1) { if (k == 32 || a >> k & 1) break; k++; }; k",
        lambda a, b: (a & -a).bit_length() - 1 if a else 32,
    ),
    "continue": (
        "uint r = 0; for (int k = 31; k >= 0; k--) { if (b >> k & 1) continue; "
        "r += a & 1u << k; }; r",
        lambda a, b: a & ~b,
    ),
    "nested": (
        "uint r = 0; for (uint j = 0; j < a % 5; j++) for (uint k = j; k < b % 6; "
        "k++) r += j * k; r",
        lambda a, b: sum(j * k for j in range(a % 5) for k in range(j, b % 6)),
    ),
    "narrow_counter": (
        "uint r = 0; for (uchar k = a; k != (uchar)b; k++) r++; r",
        lambda a, b: (b - a) % 256,
    ),
    "array": (
        "uint own[9] = {b}; for (uint k = 1; k < 9; k++) own[k] = own[k - 1] + k; own[a % 9]",
        lambda a, b: b + sum(range(a % 9 + 1)),
    ),
}
CONSTRUCTS: Table = {
    "short_circuit": (
        "uint r = b; (a & 1) && r++; (a & 2) || (r *= 3); r",
        lambda a, b: (b + (a & 1)) * (1 if a & 2 else 3),
    ),
    "conditional": (
        "uint x = a, y = b; a & 1 ? x++ : y--; x ^ y",
        lambda a, b: (a + 1) ^ b if a & 1 else a ^ (b - 1),
    ),
    "comma": ("uint x = a; (x += b, x *= 3, x + 1)", lambda a, b: 3 * (a + b) + 1),
    "increments": ("uint x = a, y = x++, z = --x; y * 3 + z + x", lambda a, b: 5 * a),
    "compound_assignment": (
        "uint own[2] = {a, a}, k = 0; own[k++] += b; own[0] ^ own[k]",
        lambda a, b: (a + b) ^ a,
    ),
    "promotion": ("uchar x = a, y = b; x * y + (~x >> 8)", lambda a, b: a % 256 * (b % 256) - 1),
    "mixed_signs": (
        "int x = -(int)(a >> 1); (x < b) + 2 * (x < (int)(b >> 1))",
        lambda a, b: (-(a >> 1) % 2**32 < b) + (2 if -(a >> 1) < b >> 1 else 0),
    ),
    "bool": (
        "bool x = a & 0xF00, y = (float)(b % 3) / 4; x + 2 * y + 4 * true + false",
        lambda a, b: bool(a & 0xF00) + (2 if b % 3 else 0) + 4,
    ),
    "enumeration": (
        "enum { A = -2, B, C = 9, D } e = a & 1 ? B : D; (int)e + b",
        lambda a, b: (-1 if a & 1 else 10) + b,
    ),
    "literals": (
        "a + 017 + 0x1F + 'A' + '\\n' + '\\x7f' + (uint)0x1.8p1f + (uint)25e-1f",
        lambda a, b: a + 253,
    ),
    "plain_char": ("char c = as_char((uchar)a); c < 0", lambda a, b: a >> 7 & 1),
    "string": ('"pipes" "\\0\\101"[a % 8]', lambda a, b: b"pipes\0A\0"[a % 8]),
    "designators": (
        "struct { uint x, y[3], z; } s = {.z = a, .y = {[1] = b}}; s.x + s.y[a % 3] - s.z",
        lambda a, b: (b if a % 3 == 1 else 0) - a,
    ),
    "compound_literal": ("((uint[]){a, 4, b})[b % 3]", lambda a, b: [a, 4, b][b % 3]),
    "structure_copy": (
        "struct { uchar tag; uint x[5]; } s = {1, {a, b}}, u = s; s.x[b % 2] = 0; "
        "u.x[a % 5] + s.x[0]",
        lambda a, b: [a, b, 0, 0, 0][a % 5] + a * (b % 2),
    ),
    "two_dimensions": (
        "uint m[3][2] = {{1, 2}, {a}, 5, b}; m[a % 3][b % 2]",
        lambda a, b: [[1, 2], [a, 0], [5, b]][a % 3][b % 2],
    ),
    "pointer_difference": (
        "uint3 m[9]; uint3 *p = m + a % 9, *q = &m[b % 9]; (uint)(p - q) * 2 + (p < q)",
        lambda a, b: (a % 9 - b % 9) * 2 + (a % 9 < b % 9),
    ),
    "negative_index": (
        "uint m[4] = {a, b, 3, 4}, *end = m + 4; end[-1 - (int)(a % 4)]",
        lambda a, b: [4, 3, b, a][a % 4],
    ),
    "pointer_to_pointer": (
        "uint x = a, y = b, *all[] = {&x, &y}, **p = all + a % 2; **p += 1; x * 3 + y",
        lambda a, b: 3 * a + b + (1 if a % 2 else 3),
    ),
    "aliases": (
        "uint x = a, *p = &x, y = b, *q = b & 1 ? &x : &y; *p = 1; *q = 2; x",
        lambda a, b: 1 + (b & 1),
    ),
    "scopes": (
        "uint r = a; { uint a = b; typedef uint r; r x = a; }; for (uint r = 0; r < 2; r++); r",
        lambda a, b: a,
    ),
    "volatile": ("volatile uint x = a; x += b; x ^= a; x", lambda a, b: (a + b) ^ a),
    "large_array": (
        "uint m[300]; for (uint k = 0; k < 300; k++) m[k] = a ^ k; m[b % 300] + m[a % 300]",
        lambda a, b: (a ^ b % 300) + (a ^ a % 300),
    ),
}


def _test(name: str, tag: Tag, table: Table, summary: str) -> None:
    def part(form: str) -> Part:
        text, function = table[form]

        def model(v: Any) -> Any:
            pairs = zip(v.a[:, 0].tolist(), v.b[:, 0].tolist(), strict=True)
            return np.array([function(a, b) % 2**32 for a, b in pairs])

        return Part([Formula(text, UINT, model)], {"a": UINT, "b": UINT})

    formulas = Formulas(part, apart=["form"], items=211, form=list(table))

    def test(t: Fixture, form: str) -> None:
        a, b = t.operands(UINT, (2, formulas.items))
        formulas.check(t, form, a=a, b=b)

    test.__doc__ = summary
    suite.test(tag, name=f"test_{name}", cases=formulas.axes)(test)


_test("if", Tag.KHRONOS, BRANCHES, "Each work-item takes the branches that its own values choose.")
_test("loop", Tag.KHRONOS, LOOPS, "Each work-item goes round a loop its own number of times.")
_test(
    "c99",
    Tag.EXTENDED,
    CONSTRUCTS,
    "Expressions, initialisers and pointers mean what they do in C99.",
)
