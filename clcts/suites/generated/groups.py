"""Work-group sizes that a device allows."""

import math

from clcts.harness import Fixture, Info, Kernel


def fitted(t: Fixture, kernel: Kernel, local: tuple[int, ...]) -> tuple[int, ...]:
    """`local`, or the nearest smaller size."""
    sides = t.query(t.device_id, Info.DEVICE_MAX_WORK_ITEM_SIZES)
    sizes = [min(size, side) for size, side in zip(local, sides, strict=False)]
    most = max(kernel.max_group_size(t.device_id), 1)
    while math.prod(sizes) > most:
        sizes[sizes.index(max(sizes))] -= 1
    return tuple(sizes)
