"""Each work-item of a range runs once, and no other does."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from clcts.harness import UINT, Fixture, Info, Kernel, Source, Tag, axes

from . import suite

Range = tuple[int, ...]

# A larger range goes round the counters again, and adds one more each time.
COUNTERS = 1 << 20
MOST_ITEMS = 1 << 22

# An item outside the range gets the spare counter. One whose ids disagree adds 65536 more.
_TALLY = f"""
#define ODD(d) (get_group_id(d) * get_local_size(d) + get_local_id(d) - get_global_id(d))
kernel void tally(global uint *counters, uint count, uint width, uint height, uint depth)
{{
    size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), odd = 0;
    SUM;
    size_t place = (z * height + y) * width + x;
    bool is_inside = x < width && y < height && z < depth;
    atomic_add(counters + (is_inside ? place % {COUNTERS} : count),
               1 + place / {COUNTERS} + (odd ? 65536 : 0));
}}
"""
TALLY = Source(_TALLY.replace("SUM", "odd = ODD(0) | ODD(1) | ODD(2)"), language=None)
LOOPED = Source(_TALLY.replace("SUM", "for (uint d = 0; d < 3; d++) odd += ODD(d)"), language=None)


def _ranges(*sides: int, dimensions: int) -> dict[str, Range]:
    every = itertools.product(sides, repeat=dimensions)
    return {"x".join(map(str, one)): one for one in every if math.prod(one) <= MOST_ITEMS}


RANGES = {
    "1d": _ranges(*(4**n for n in range(12)), dimensions=1),
    "2d": _ranges(1, 16, 256, 4096, dimensions=2),
    "3d": _ranges(1, 32, 1024, dimensions=3),
}
SHIFTS = ("less", "more", "mixed", "random")
LARGE = {
    "1d": (2**25 + 1,),
    "1d_above_31_bits": (2**31 + 2**20,),
    "2d": (16384, 16384),
    "3d": (1024, 1024, 1024),
    "3d_odd": (1023, 1025, 513),
}


def _shifted(t: Fixture, items: Range, shift: str) -> Range:
    def side(axis: int, size: int) -> int:
        steps = {"less": -1, "more": 1, "mixed": (1, -1, 0)[(axis + sum(items)) % 3]}
        return max(size + steps.get(shift, t.rng.randint(-size // 2, size // 8)), 1)

    return tuple(itertools.starmap(side, enumerate(items)))


def group_sizes(t: Fixture, kernel: Kernel, items: Range) -> Iterator[Range]:
    """One item; as many as may be along each axis; and some along all."""
    sides, most = (
        t.query(t.device_id, Info.DEVICE_MAX_WORK_ITEM_SIZES),
        kernel.max_group_size(t.device_id),
    )

    def divisors(axis: int, limit: int) -> list[int]:
        return [
            n for n in range(1, min(limit, sides[axis], items[axis]) + 1) if items[axis] % n == 0
        ]

    every = range(len(items))
    yield (1,) * len(items)
    for axis in every:
        yield tuple(divisors(axis, most)[-1] if other == axis else 1 for other in every)
    chosen = [1] * len(items)
    for axis in t.rng.sample(every, len(items)):
        chosen[axis] = t.rng.choice(divisors(axis, most // math.prod(chosen))[-3:])
    yield tuple(chosen)


def _tally(t: Fixture, items: Range, local: Range | None, source: Source = TALLY) -> None:
    rounds, rest = divmod(math.prod(items), COUNTERS)
    count, start = min(math.prod(items), COUNTERS), t.array(UINT, 1)
    model = np.full(count + 1, start[0], np.uint32)
    with t.scope():
        counters = t.buffer(holding=model)
        bounds = (*items, 1, 1)[:3]
        t.queue.launch(t.kernel(source, "tally"), [counters, count, *bounds], items, local=local)
        model[:count] += rounds * (rounds + 1) // 2
        model[:rest] += rounds + 1
        what = f"the counters of {items} in groups of {local or 'any size'}"
        t.expect_contents(counters, model, what, in_bulk=True)
    t.progress()


def _cover(t: Fixture, items: Range, is_explicit: bool) -> None:
    groups = group_sizes(t, t.kernel(TALLY, "tally"), items) if is_explicit else [None]
    for local in dict.fromkeys(groups):
        _tally(t, items, local)


LOCAL = {"explicit_local": True, "implicit_local": False}

for label, ranges in RANGES.items():

    @suite.test(Tag.KHRONOS, each=LOCAL, name=f"test_quick_{label}_{{}}", cases=axes(size=ranges))
    def _quick(t: Fixture, is_explicit: bool, size: Range) -> None:
        """Every item of a range whose sides are powers of two runs once."""
        _cover(t, size, is_explicit)

    @suite.test(
        Tag.KHRONOS,
        each=LOCAL,
        name=f"test_full_{label}_{{}}",
        cases=axes(size=ranges, shift=SHIFTS),
        effort=10,
    )
    def _full(t: Fixture, is_explicit: bool, size: Range, shift: str) -> None:
        """Every item of a range whose sides are near those runs once."""
        _cover(t, _shifted(t, size, shift), is_explicit)


@suite.test(cases=axes(axis=range(3), groups=(65535, 65536, 65537, 1000003)), effort=10)
def test_many_groups(t: Fixture, axis: int, groups: int) -> None:
    """An axis may have more work-groups than 16 bits can count."""
    _tally(t, tuple(groups if other == axis else 1 for other in range(3)), (1, 1, 1))


@suite.test(cases=axes(dimensions=(1, 2, 3), side=(1, 2)))
def test_ids_summed_in_a_loop(t: Fixture, dimensions: int, side: int) -> None:
    """Ids agree with each other where a loop over the dimensions asks for them."""
    side = t.group_size(t.kernel(LOOPED, "tally"), dividing=side)
    _tally(t, (6,) * dimensions, (side, 1, 1)[:dimensions], LOOPED)


@suite.test(cases=axes(size=LARGE, local=("widest", "implicit")), large=True)
def test_range_large(t: Fixture, size: Range, local: str) -> None:
    """Every item of upstream's largest ranges runs once."""
    widest = list(group_sizes(t, t.kernel(TALLY, "tally"), size))[1]
    _tally(t, size, widest if local == "widest" else None)
