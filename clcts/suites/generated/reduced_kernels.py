"""One small kernel for each driver bug that a generated kernel has shown, whatever the seed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clcts.harness import UINT, Argument, Array, Fixture, Source, axes

from . import BUILDS, suite

_HEAD = """\
kernel void reduced(global const uint *in, global uint *out, uint zero{parameters})
{{
    uint me = get_local_id(0), item = get_global_id(0), x = in[item];
"""


@dataclass(frozen=True)
class Reduced:
    """`body` changes `x`, and `model` does the same given `x` and `me`, with a row for each group.
    `before` is at program scope. Each of `parameters` is passed the words 1, 2, 3, 4."""

    label: str
    body: str
    model: Callable[[Array, Array], Array]
    before: str = ""
    parameters: tuple[str, ...] = ()
    local: int = 4

    @property
    def text(self) -> str:
        head = _HEAD.format(parameters="".join(f", {each}" for each in self.parameters))
        return f"{self.before}\n{head}{self.body.strip(chr(10))}\n    out[item] = x;\n}}\n"


def _shifted_sum(x: Array, me: Array) -> Array:
    rounds = enumerate([x, -x, x, -x])
    return np.asarray(sum((k < np.maximum(me % 5, 1)) * (a >> a % 32) for k, a in rounds) % 256)


KERNELS = (
    Reduced(
        "unreached_barrier_in_uneven_loop",
        """
    x = 0;
    for (uint i = 1; i <= me + 1; i++) {
        x += i;
        if (zero) barrier(CLK_LOCAL_MEM_FENCE);
    }""",
        lambda x, me: (me + 1) * (me + 2) // 2,
    ),
    Reduced(
        "local_id_in_function",
        "    x = plus_id(x);",
        lambda x, me: x + me,
        before="uint plus_id(uint x) { return x + get_local_id(0); }",
    ),
    Reduced(
        "structure_argument_changed",
        """
    given.words[x % 4] += x;
    x = given.words[0] + given.words[1] + given.words[2] + given.words[3];""",
        lambda x, me: x + 10,
        before="typedef struct { uint words[4]; } Given;",
        parameters=("Given given",),
    ),
    Reduced(
        "byte_through_chosen_pointer",
        """
    uchar one = x, many[6] = {1, 2, 3, 4, 5, 6};
    uchar *p = x % 3 != 2 ? &one : &many[x / 4 % 6];
    *p ^= me;
    x = *p;""",
        lambda x, me: (np.where(x % 3 != 2, x, x // 4 % 6 + 1) ^ me) & 255,
        local=32,
    ),
    Reduced(
        "structure_changed_behind_its_copy",
        """
    Box box = {{x, 2, 3}};
    x = first_after_store(box, &box.words[0]) + box.words[0];""",
        lambda x, me: x + 7,
        before="typedef struct { uint words[3]; } Box;\n"
        "uint first_after_store(Box copy, uint *p) { *p = 7; return copy.words[0]; }",
    ),
    Reduced(
        "negated_short_compared",
        """
    uint least = (me & 1) << 15 | zero;
    x = as_short((ushort)x) <= as_short((ushort)-least);""",
        lambda x, me: x.astype(np.int16) <= ((me & 1) << 15).astype(np.int16),
    ),
    Reduced(
        "vector_negated_in_loop",
        """
    uint2 a = (uint2)(1, x);
    ushort sum = 0;
    short k = 0;
    do {
        sum += (ushort)((a.s1 >> a.s1) - 2097152);
        a = a - (a.s01 + a);
    } while (++k < me % 5);
    x = (uchar)sum;""",
        _shifted_sum,
        local=16,
    ),
)


@suite.test(each=KERNELS, name="test_reduced_{}", cases=axes(build=BUILDS))
def test_reduced(t: Fixture, reduced: Reduced, build: str) -> None:
    """A kernel of a few statements, which some driver has compiled wrongly."""
    kernel = t.kernel(Source(reduced.text, build), "reduced")
    grid = t.grid(kernel, (reduced.local,), (16,))
    x = t.array(UINT, (16, *grid.local))
    me = np.arange(len(grid), dtype=np.uint32).reshape(x.shape) % grid.local[0]
    expected = reduced.model(x, me).astype(np.uint32)
    out, given = t.buffer(unlike=expected), np.arange(1, 5, dtype=np.uint32)
    arguments: list[Argument] = [t.buffer(holding=x), out, 0, *[given] * len(reduced.parameters)]

    t.queue.launch(kernel, arguments, grid.items, local=grid.local)

    t.expect_contents(out, expected)
