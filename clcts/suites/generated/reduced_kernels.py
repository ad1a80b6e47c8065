"""One small kernel for each driver bug that a generated kernel has shown, whatever the seed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clcts.harness import UINT, Argument, Array, Fixture, Source, axes

from . import BUILDS, suite

_HEAD = """\
kernel void reduced(global const uint *in, global uint *out, uint zero{parameters})
{{
    uint me = get_local_id({axis}), item = get_global_id({axis}), x = in[item];
"""


@dataclass(frozen=True)
class Reduced:
    """`body` changes `x`, and `model` does the same given `x` and `me`, with a row for each group.
    `before` is at program scope. Each of `parameters` is passed the words 1, 2, 3, 4.
    The range extends along one `axis`. `in` has nine more rows of random words."""

    label: str
    body: str
    model: Callable[[Array, Array], Array]
    before: str = ""
    parameters: tuple[str, ...] = ()
    local: int = 4
    axis: int = 0
    needs: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        head = _HEAD.format(parameters="".join(f", {x}" for x in self.parameters), axis=self.axis)
        return f"{self.before}\n{head}{self.body.strip(chr(10))}\n    out[item] = x;\n}}\n"


def _group(x: Array) -> Array:
    return np.arange(len(x))[:, None]


def _shifted_sum(x: Array, me: Array) -> Array:
    rounds = enumerate([x, -x, x, -x])
    return np.asarray(sum((k < np.maximum(me % 5, 1)) * (a >> a % 32) for k, a in rounds) % 256)


def _largest_of_three(x: Array, me: Array) -> Array:
    negated = -(np.where(x & 1, x >> 7, 5) + (x << 13 | x >> 19) + (1 - (x >> 7)))
    largest = np.maximum(negated.astype(np.int32), (x << 5).astype(np.int32))
    return np.asarray(np.maximum(largest, _group(x)))


def _butterflies(x: Array, me: Array) -> Array:
    a, b, c = x & 15, x >> 4 & 15, x >> 8 & 7
    for _ in range(2):
        a, b = a + c * b, a - c * b
    return np.asarray(a * 4096 + b)


def _kept_index(x: Array, me: Array) -> Array:
    at = y = x
    for k in range(3):
        at = np.where(k <= x % 3, at + y, at)
        y = np.where(y & 4, y + (x >> at % 6 & 0xFFFF), y)
    return np.asarray(x >> at % 6 & 0xFFFF)


def _signed_byte(x: Array) -> Array:
    return x.astype(np.int8).astype(np.uint32)


def _byte_less_sums(x: Array, me: Array) -> Array:
    return _signed_byte(x - sum((k < me % 3) * ((k ^ x) + ((k ^ x) > 5)) for k in range(2)))


def _short_stepped(x: Array, me: Array) -> Array:
    stepped = x - (x >> 3) % 5 * _signed_byte(x >> 16) - _signed_byte(x >> 16)
    return np.asarray(stepped.astype(np.int16).astype(np.uint32))


@np.vectorize
def _byte_from_three_loops(x: int, me: int) -> int:
    x = int(x)
    value, counter, outer = x % 256, x >> 8, 0
    spare = (x >> 24) - (x >> 31 << 8)
    steps = max(spare % 2**32 % 5, 1) * ((x >> 20) % 3)
    while outer < value % 4:
        counter += steps
        value = (counter - 1 | outer) % 256 if steps else value
        outer += 1
    return value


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
        "local_id_in_nested_calls",
        "    x = f8(x);",
        lambda x, me: x + 8 * me,
        before="uint f0(uint x) { return x; }\n"
        + "".join(
            f"uint f{n + 1}(uint x) {{ return f{n}(x) + get_local_id(0); }}\n" for n in range(8)
        ),
    ),
    Reduced(
        "group_id_in_call",
        "    x = plus_group(x);",
        lambda x, me: x + _group(x),
        before="uint plus_group(uint x) { return x + get_group_id(0); }",
    ),
    Reduced(
        "unreached_barrier_in_divergent_call",
        "    if (x & 1) x = next(x, zero);",
        lambda x, me: x + (x & 1),
        before="uint next(uint x, uint zero) { if (zero) barrier(CLK_LOCAL_MEM_FENCE); "
        "return x + 1; }",
    ),
    Reduced(
        "many_unreached_barriers",
        "".join(
            f"    for (uint k = 0; k < 2 + zero; k++) {{ x += k; if (zero > {n}) barrier(0); }}\n"
            for n in range(20)
        ),
        lambda x, me: x + 20,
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
        "store_through_chosen_pointer",
        """
    uint one = x, many[6];
    for (int k = 0; k < 6; k++) many[k] = x >> k;
    uint *p = x % 3 != 2 ? &one : &many[x / 4 % 6];
    *p ^= me;
    x = one + many[1];""",
        lambda x, me: (x ^ me * (x % 3 != 2)) + (x >> 1 ^ me * (x % 3 == 2) * (x // 4 % 6 == 1)),
        local=32,
    ),
    Reduced(
        "load_through_chosen_pointer",
        """
    uint many[7];
    for (int k = 0; k < 7; k++) many[k] = x >> k;
    uint *same = &many[zero], *own = &many[*same % 7];
    x = *(x & 1 ? same : own);""",
        lambda x, me: np.where(x & 1, x, x >> x % 7),
        local=32,
    ),
    Reduced(
        "index_kept_from_uneven_loop",
        """
    ushort many[6];
    for (int k = 0; k < 6; k++) many[k] = x >> k;
    uint at = x, k = 0, y = x;
    do {
        at += y;
        for (uint j = 0; j <= zero; j++)
            if (y & 4) y += many[at % 6];
    } while (++k <= x % 3);
    x = many[at % 6];""",
        _kept_index,
        local=32,
    ),
    Reduced(
        "uniform_index_from_skipped_branch",
        """
    uint n = (uint)get_global_size(0) * (uint)get_global_size(1) * (uint)get_global_size(2);
    char same = as_char((uchar)in[n]);
    uint own = in[2 * n + item], k = 0;
    short many[7] = {in[3 * n + item], in[4 * n + item], in[5 * n + item], in[6 * n + item],
                     in[7 * n + item], in[8 * n + item], in[9 * n + item]};
    if (many[3] & 32) many[own % 7] = many[(uint)same % 7] * 3;
    do {
        many[(uint)same % 7] =
            as_short((ushort)(many[(uint)same % 7] - as_short((ushort)(x >> 1))));
        x -= zero;
    } while (++k < (own & 3));""",
        lambda x, me: x,
        local=33,
    ),
    Reduced(
        "copy_kept_across_loops_in_depth",
        """
    Small both[2] = {{x}, {x >> 16}};
    barrier(CLK_GLOBAL_MEM_FENCE);
    Small copy = both[zero & 1];
    for (uchar k = 0; k < x % 5; k++) both[x >> 9 & 1].m = both[x >> 9 & 1].m * 5 + x;
    for (uint k = 0; k < get_group_id(2) % 4; k++) x *= 3;
    x += copy.m;""",
        lambda x, me: 3 ** (_group(x) % 4) * x + (x & 0xFFFF),
        before="typedef struct { ushort m; } Small;",
        local=6,
        axis=2,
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
    Reduced(
        "load_kept_across_store",
        """
    local uint tile[4];
    tile[me] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint kept = tile[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[me] = 9;
    barrier(CLK_LOCAL_MEM_FENCE);
    x = kept;""",
        lambda x, me: x,
    ),
    Reduced(
        "value_kept_across_barrier_in_branch",
        """
    uint y = x * 5 + me;
    if (get_group_id(0) & 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (x & 8) y += x >> 3;
    }
    if (zero == 0) barrier(CLK_LOCAL_MEM_FENCE);
    x = y;""",
        lambda x, me: x * 5 + me + np.where(_group(x) & x >> 3 & 1, x >> 3, 0),
        local=33,
    ),
    Reduced(
        "chosen_pointer_read_after_store",
        """
    uint one = x, other = 7, *p = x & 1 ? &one : &other;
    one = one * 5 + *p;
    x = *p;""",
        lambda x, me: np.where(x & 1, 6 * x, 7),
    ),
    Reduced(
        "unreached_barrier_in_loop_of_wide_group",
        """
    for (uint k = 0; k < x % 5; k++)
        if (zero) barrier(CLK_LOCAL_MEM_FENCE);
    x += 1;""",
        lambda x, me: x + 1,
        local=33,
    ),
    Reduced(
        "barrier_before_break",
        """
    local uint tile[4];
    int rounds = get_group_id(0);
    uint a = x, b = x, c = x, d = x, e = x;
    for (int k = 0; k < rounds; k++) {
        if (k % 3u) {
            if (rounds == 2) break;
            d ^= a;
            continue;
        }
        a = c + e;
        if (x & zero) {
            tile[me] = tile[b];
            c++;
        } else if (get_group_id(0) & 1) {
            barrier(CLK_LOCAL_MEM_FENCE);
            break;
        }
        if (d) {
            e += min(me, e);
            continue;
        }
        b += b;
    }""",
        lambda x, me: x,
    ),
    Reduced(
        "negated_sum_in_largest_of_three",
        """
    uint y = x >> 7, w = rotate(x, 13u), z = x << 5;
    int group = get_group_id(0), negated = as_int(-((x & 1 ? y : 5) + w + (1 - y)));
    x = max(max(negated, as_int(z)), group);""",
        _largest_of_three,
    ),
    Reduced(
        "full_switch_in_loop_with_barrier",
        """
    for (uint k = 0; k < 2 + zero; k++) {
        switch (me & 3) {
        case 0: x += 1; break;
        case 1: x *= 3; break;
        case 2: x ^= 5; break;
        case 3: x -= 7; break;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }""",
        lambda x, me: np.choose((me & 3).astype(np.intp), [x + 2, 9 * x, x, x - 14]),
        local=8,
    ),
    Reduced(
        "store_after_untaken_return",
        """
    local uint tile[8];
    tile[me] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 3) {
        if (in[item] == ~x + zero) return;
        if (me == 3 + zero) tile[3] = ~x;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    x = tile[me];""",
        lambda x, me: x,
        local=8,
    ),
    Reduced(
        "butterflies_across_barrier",
        """
    double a = x & 15, b = x >> 4 & 15, c = x >> 8 & 7, old;
    old = a; a = fma(c, b, old); b = fma(-c, b, old);
    barrier(CLK_LOCAL_MEM_FENCE);
    old = a; a = fma(c, b, old); b = fma(-c, b, old);
    x = (int)a * 4096 + (int)b;""",
        _butterflies,
        local=32,
        needs=("fp64",),
    ),
    Reduced(
        "counted_loops_in_two_branches",
        """
    out[item] = x;
    if (zero == 1) {
        uint r = 0;
        for (int k = 0; k < 32; k++) r |= (in[item] >> k & 1) << (31 - k);
        out[item] = r;
    }
    if (zero == 2) {
        uint n = 0;
        for (uint r = in[item]; r; r &= r - 1) n++;
        out[item] = n;
    }
    return;""",
        lambda x, me: x,
        local=32,
    ),
    Reduced(
        "sub_group_function_in_branch",
        """
    uint group = get_group_id(0);
    if (group & 1) x += sub_group_broadcast(get_sub_group_local_id() ? x : group, 0);
    x += sub_group_reduce_min(group + 1);""",
        lambda x, me: x + (_group(x) & 1) * _group(x) + _group(x) + 1,
        local=19,
        needs=("subgroups",),
    ),
    Reduced(
        "sub_group_sum_in_loop",
        """
    uint group = get_group_id(0), k = 0;
    out[item] = 0;
    do {
        if (group % 3 == 1) {
            uint all = sub_group_reduce_add(x);
            if (get_sub_group_local_id() == 0) atomic_add(out + item, all);
        }
    } while (++k <= group % 5);
    x = out[item];""",
        lambda x, me: x * (_group(x) % 3 == 1) * (_group(x) % 5 + 1),
        local=1,
        needs=("subgroups",),
    ),
    Reduced(
        "byte_less_sum_with_comparison",
        """
    volatile ulong wide = x;
    x = wide;
    char c = x;
    for (uint k = 0; k < me % 3; k++) c -= (k ^ x) + ((k ^ x) > 5);
    x = c;""",
        _byte_less_sums,
        local=3,
        needs=("int64",),
    ),
    Reduced(
        "short_stepped_by_byte",
        """
    volatile ulong w[] = {x, x >> 16, x >> 7, x >> 3, x >> 5};
    short s = w[0];
    char step = w[1], mask = w[2];
    uint sum = 0, n = w[3] % 5u + 1, y = w[4];
    ulong bound = w[0], flag = w[1];
    for (int k = 0; k < n; k++) {
        s -= step;
        sum += flag & 1 || bound >= (ulong)(s ^ mask) ? k + (k != y) : y;
    }
    w[0] = sum;
    x = s;""",
        _short_stepped,
        local=3,
        needs=("int64",),
    ),
    Reduced(
        "byte_from_three_loops",
        """
    uchar v = x;
    short s = x >> 8;
    char spare[2] = {x >> 3, x >> 24};
    for (uint i = 0; i < (v & 3); i++) {
        uchar j = 0;
    again:
        spare[0] += j;
        uint k = 0;
        while (k < (x >> 20) % 3) k++, v = s++ | i;
        if (++j < (uint)spare[1] % 5) goto again;
    }
    x = v;""",
        _byte_from_three_loops,
        local=3,
    ),
    Reduced(
        "group_id_after_loop_in_call",
        "    if (me % 4 == 1) x = after(x, me, zero);",
        lambda x, me: np.where(me % 4 == 1, 7 * _group(x), x),
        before="""
uint after(uint x, uint me, uint zero)
{
    uint k = 0;
    do x += get_group_id(0); while (++k <= me % 3);
    return x * zero + get_group_id(0) * 7;
}""",
        local=32,
    ),
    Reduced(
        "array_indexed_by_unused_id",
        """
    uint many[3] = {x, x >> 1, x >> 2}, y = many[x % 3];
    many[get_local_id(2) % 3] ^= x;
    for (uint k = 0; k < 3; k++) y += k << x;
    x = y + many[zero % 3];""",
        lambda x, me: (x >> x % 3) + (1 << x % 32) + (2 << x % 32),
        local=16,
    ),
)


@suite.test(each=KERNELS, name="test_reduced_{}", cases=axes(build=BUILDS))
def test_reduced(t: Fixture, reduced: Reduced, build: str) -> None:
    """A kernel of a few statements, which some driver has compiled wrongly."""
    kernel = t.kernel(Source(reduced.text, build, needs=reduced.needs), "reduced")
    flat = (1,) * reduced.axis
    grid = t.grid(kernel, (*flat, reduced.local), (*flat, 16))
    x = t.array(UINT, (16, grid.local[-1]))
    me = np.arange(len(grid), dtype=np.uint32).reshape(x.shape) % grid.local[-1]
    expected = reduced.model(x, me).astype(np.uint32)
    out, given = t.buffer(unlike=expected), np.arange(1, 5, dtype=np.uint32)
    arguments: list[Argument] = [
        t.buffer(holding=np.stack([x, *t.array(UINT, (9, *x.shape))])),
        out,
        0,
        *[given] * len(reduced.parameters),
    ]

    t.queue.launch(kernel, arguments, grid.items, local=grid.local)

    t.expect_contents(out, expected)
