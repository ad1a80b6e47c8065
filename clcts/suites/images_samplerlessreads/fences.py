"""Reading what the same kernel has written."""

from dataclasses import replace
from functools import cache

import numpy as np

from clcts.harness import IMAGE_TYPES, PLAIN, Fixture, Format, MemFlags, MemType, Source, axes
from clcts.harness.support import (
    RGBA_FORMATS,
    SAMPLERLESS,
    ImageWords,
    image_source,
    need_access,
    whole_points,
)

from . import suite

# What orders the read after the write, and whose texel is read.
ORDERINGS = {
    "fence": (
        "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item)",
        0,
    ),
    "barrier": ("work_group_barrier(CLK_IMAGE_MEM_FENCE)", 1),
}


@cache
def _source(words: ImageWords, ordering: str) -> Source:
    """The first read may leave the old colour in a cache, or in a register."""
    return image_source(f"""
kernel void rewrite(read_write {words.c_type} image, global const int4 *at, uint shift,
                    global const {words.colour} *colours, global {words.colour} *before,
                    global {words.colour} *after)
{{
    size_t i = get_global_id(0), place = get_local_id(0);
    int4 own = at[i], other = at[i - place + (place + shift) % get_local_size(0)];
    before[i] = {words.read("image", "other")};
    {ordering};
    {words.write("image", "own", "colours[i]")};
    {ordering};
    after[i] = {words.read("image", "other")};
}}""")


@suite.test(
    cases=axes(ordering=ORDERINGS, kind=IMAGE_TYPES, format=RGBA_FORMATS),
    needs=["images_read_write"],
)
def test_read_after_write(
    t: Fixture, ordering: tuple[str, int], kind: MemType, format: Format
) -> None:
    """An item reads its own write after an image fence, and its group's after an image barrier."""
    (twin,), (statement, shift) = PLAIN.twins(t, kind, format, "read_write"), ordering
    need_access(t, twin.shape, "read_write")
    kernel = t.kernel(_source(ImageWords.of(twin.shape), statement), "rewrite")
    local = t.group_size(kernel, dividing=16)
    texels = np.array(t.rng.sample(range(twin.shape.count), min(twin.shape.count // 16, 8) * 16))
    old, new = replace(twin.model, data=twin.model.data.copy()), t.texels(twin.shape, format)
    points, colours = whole_points(twin, texels), new.colours().reshape(-1, 4)[texels]
    twin.model.rows[texels] = new.rows[texels]
    read = np.roll(points.reshape(-1, local, 4), -shift, axis=1).reshape(-1, 4)
    models = {"before": old, "after": twin.model}
    allowed = [model.sampled(SAMPLERLESS, read) for model in models.values()]
    at, given = (
        t.buffer(MemFlags.COPY_HOST_PTR, holding=x)
        for x in (points, colours.astype(format.colour_dtype))
    )
    outs = [t.buffer(unlike=x) for x in allowed]
    t.queue.launch(kernel, [twin.image, at, shift, given, *outs], len(points), local=local)
    for (when, model), out, one in zip(models.items(), outs, allowed, strict=True):
        t.expect_colours(
            t.read(out, one), one, model, SAMPLERLESS, read, f"a read {when} the write"
        )
    twin.expect()
