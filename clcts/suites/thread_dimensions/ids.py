"""What a work-item is told of its place in the range."""

import math

import numpy as np

from clcts.harness import Fixture, Info, Source, axes, packed_bytes, uints

from . import suite

ITEMS, GROUP = (6, 4, 6), (2, 2, 1)
OFFSETS = {
    "none": None,
    "zeros": (0, 0, 0),
    "small": (5, 7, 11),
    "last_only": (0, 0, 9),
    "across_16_bits": (2**16 - 3,) * 3,
    "across_31_bits": (2**31 - 3,) * 3,
    "across_32_bits": (2**32 - 3,) * 3,
    "above_32_bits": (2**40 + 1, 2**33 + 2, 2**62),
}
FUNCTIONS = (
    "global_id", "global_offset", "global_size", "local_id", "local_size", "group_id", "num_groups"
)  # fmt: skip
BY_THE_RANGE = 3

# Each item takes the next row, so that a wrong id is seen as it is.
REPORT = Source(
    """
#define TELL(d) { ulong all[] = {ANSWERS}; for (uint i = 0; i < columns; i++) *row++ = all[i]; }
#define REPORT(name, body) \\
kernel void name(global ulong *rows, global uint *next, uint count, uint columns, uint axes) { \\
    global ulong *row = rows + min(atomic_inc(next), count - 1) * (3 * columns + 1); \\
    *row++ = get_work_dim(); \\
    body \\
}
REPORT(by_literal, TELL(0) TELL(1) TELL(2))
REPORT(by_variable, for (uint d = 0; d < axes; d++) TELL(d))
""".replace("ANSWERS", ", ".join(f"get_{name}(d)" for name in FUNCTIONS)),
    language=None,
)


@suite.test(
    cases=axes(
        dimensions=(1, 2, 3),
        offset=OFFSETS,
        local=("explicit", "implicit"),
        axis=("literal", "variable"),
    ),
    needs=["int64"],
)
def test_item_ids(
    t: Fixture, dimensions: int, offset: tuple[int, ...] | None, local: str, axis: str
) -> None:
    """Ids follow from the offset, the group and the place in it, in unused dimensions too."""
    start = (offset or (0, 0, 0))[3 - dimensions :]
    if max(start) + 6 >= 2**t.device.address_bits:
        t.skip("the device's size_t is too narrow for this offset")
    kernel, sides = (
        t.kernel(REPORT, f"by_{axis}"),
        t.query(t.device_id, Info.DEVICE_MAX_WORK_ITEM_SIZES),
    )
    fits = kernel.max_group_size(t.device_id) >= math.prod(GROUP) and min(sides[:2]) > 1
    items, group = ITEMS[:dimensions], (GROUP if fits else (1, 1, 1))[:dimensions]
    columns = len(FUNCTIONS) if local == "explicit" else BY_THE_RANGE
    rows = []
    for place in np.ndindex(items):
        row = [dimensions]
        for at, first, size, each in zip(place, start, items, group, strict=True):
            row += [first + at, first, size, at % each, each, at // each, size // each][:columns]
        rows.append(row + [0, 0, 1, 0, 1, 0, 1][:columns] * (3 - dimensions))
    model, count = np.array(rows, np.uint64), math.prod(items)
    out, taken = t.buffer(unlike=model), t.buffer(holding=uints([0]))

    t.queue.launch(
        kernel,
        [out, taken, count, columns, 3],
        items,
        local=group if local == "explicit" else None,
        offset=start if offset else 0,
    )

    t.expect_numbers(t.read(taken, uints([count])), [count], "the count of items")
    t.expect_packets(t.read(out, model), model, packed_bytes(model[0].nbytes), "the items' ids")
