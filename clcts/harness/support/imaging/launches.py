"""A kernel's reads and writes of an image, checked against its model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clcts.harness.cl.enums import Filter, MemFlags
from clcts.harness.cl.outcomes import named
from clcts.harness.fixture import Fixture
from clcts.harness.objects.image import Sampler
from clcts.harness.objects.program import Argument, Kernel
from clcts.harness.values.data import Array
from clcts.harness.values.elements import FLOAT, UINT
from clcts.harness.values.images.colours import HALF_ROUNDINGS, when_written, writable
from clcts.harness.values.images.sampling import SAMPLERLESS, Sampling, aimed_points
from clcts.harness.values.images.texels import Written
from clcts.harness.values.numeric.allowed import Allowed
from clcts.harness.values.numeric.floats import is_subnormal

from .kernels import ImageWords, comparing, need_access, reading, writing
from .twin import Twin

# Every launch has groups of one size, since some drivers compile a kernel again for each.
GROUP = 64
_COPIED = MemFlags.COPY_HOST_PTR


def _launch(twin: Twin, kernel: Kernel, rest: Sequence[Argument], count: int) -> None:
    t = twin.t
    local = t.group_size(kernel, dividing=GROUP)
    t.queue.launch(kernel, [twin.image, *rest], -(-count // GROUP) * GROUP, local=local)


def some_texels(twin: Twin, most: int = 4096) -> Array:
    """All the texels in a random order, or of a large image both ends and others at random."""
    t, count = twin.t, twin.shape.count
    texels = np.arange(min(count, most))
    if count > most:
        ends = texels[: most // 8]
        others = t.array(UINT, most - 2 * len(ends)) % count
        texels = np.unique(np.concatenate([ends, count - 1 - ends, others]))
    return texels[np.argsort(t.array(UINT, len(texels)), kind="stable")]


def whole_points(twin: Twin, texels: Array) -> Array:
    """The texels' coordinates, with junk in the lanes that the image lacks."""
    points = np.full((len(texels), 4), 77, np.int32)
    points[:, : twin.shape.rank] = twin.model.places(texels)[:, : twin.shape.rank]
    return points


@named
def expect_reads(
    twin: Twin,
    how: Sampling | Sampler | None = None,
    points: Array | None = None,
    *,
    access: str = "read_only",
    half: bool = False,
    declared: bool = False,
    whole: bool = False,
    tight: bool = False,
    count: int = 8 * GROUP,
    level: tuple[str, float] | None = None,
    by: tuple[Kernel, str] | None = None,
) -> None:
    """A kernel reads the model's colours: by default at `count` aimed points, which are integers if
    `whole`, or without a sampler at `some_texels`. A `declared` sampler is a constant of the
    program. `level` has the call's last arguments, and the value of `lod` in them. A filter is
    held to upstream's bound if `tight`, on a CPU: upstream's lists filter on no other device.
    `by` is a kernel to run in the place of ours, with what it is to be called."""
    tight &= twin.t.device.kind == "cpu"
    t, shape = twin.t, twin.shape
    settings = how.settings if isinstance(how, Sampler) else how or SAMPLERLESS
    need_access(t, shape, access, half)
    if settings.filter is Filter.LINEAR:
        if shape.pixel.suffix != "f":
            t.skip("integers cannot be filtered")
        if shape.pixel.dtype.kind == "f" and t.device.has("embedded"):
            t.need("opencl_2_0")
    if points is None and how:
        points = aimed_points(shape, settings, t.array(UINT, (count, 4)), whole, tight)
    elif points is None:
        points = whole_points(twin, some_texels(twin))
    if isinstance(how, Sampling) and not declared:
        how = t.context.sampler(how.addressing, how.filter, normalized=how.normalized)
    words, (last, lod) = ImageWords.of(shape, half), level or ("", 0)
    sampler = settings.c_name if declared else ("how" if how else "")
    source = reading(words, access, "int" if points.dtype.kind == "i" else "float", sampler, last)
    given: list[Argument] = [how] if isinstance(how, Sampler) else []
    what = f"read_image{words.suffix} with {settings.label if how else 'no sampler'}"
    if level:
        given.append(FLOAT(lod))
        what += f" and lod {lod}"
    kernel, what = by or (t.kernel(source, "look"), what)

    def look(some: range) -> None:
        at = points[some.start : some.stop]
        padded = np.resize(at, (-(-len(at) // GROUP) * GROUP, 4))
        allowed = twin.model.sampled(settings, at, np.dtype(np.float16) if half else None, tight)
        arrays = padded, np.resize(allowed.poison(), padded.size)
        inputs, out = (t.buffer(_COPIED, holding=x) for x in arrays)
        _launch(twin, kernel, [*given, inputs, out], len(at))
        t.expect_colours(t.read(out, allowed), allowed, twin.model, settings, at, what)

    if t.is_recorded:
        t.narrowing(look, range(len(points)), GROUP)
    else:  # without the wait for every queue that ends a scope
        look(range(len(points)))


@named
def expect_same_reads(twin: Twin) -> None:
    """A read without a sampler gives the very numbers that a read with its settings does."""
    t, how = twin.t, SAMPLERLESS
    texels = some_texels(twin)
    points = whole_points(twin, np.resize(texels, -(-len(texels) // GROUP) * GROUP))
    zeros = np.zeros(points.size, np.int32)
    same = Allowed.between(zeros, zeros)
    sampler = t.context.sampler(how.addressing, how.filter, normalized=how.normalized)
    at, out = t.buffer(_COPIED, holding=points), t.buffer(_COPIED, unlike=same)
    kernel = t.kernel(comparing(ImageWords.of(twin.shape)), "compare")
    _launch(twin, kernel, [sampler, at, out], len(points))
    t.expect_within(out, same, "a read without a sampler != one with", inputs=[points], width=4)


def _expect_one_rounding(twin: Twin, written: Written) -> None:
    """The halves that a kernel stored are all rounded in the same one of the two modes."""
    pixel, codes = twin.shape.pixel, twin.model.codes(written.texels).reshape(-1)
    misses = []
    for rounding in HALF_ROUNDINGS:
        allowed = when_written(pixel, written.colours, roundings=[rounding])
        if not (count := np.count_nonzero(~allowed.holds(codes))):
            return
        misses.append((count, rounding, allowed))
    _, rounding, allowed = min(misses)
    what = f"after a write that mostly rounded as {rounding}, the image"
    twin.expect(what, replace(written, allowed=allowed))


def _as_halves(t: Fixture, colours: Array) -> Array:
    """Without the values that the device's halves need not have."""
    if not t.device.has("fp16_infinities"):
        colours = np.clip(colours, -65504, 65504)
    with np.errstate(over="ignore"):
        halves = colours.astype(np.float16)
    halves[is_subnormal(halves) & (not t.device.has("fp16_denormals"))] = 0
    return halves


@named
def expect_writes(
    twin: Twin,
    colours: Array | None = None,
    texels: Array | None = None,
    *,
    access: str = "write_only",
    half: bool = False,
    deferred: bool = False,
    by: tuple[Kernel, str] | None = None,
) -> None:
    """A kernel stores a colour in each of the texels, and leaves the others. By default that is
    seeded colours in most of `some_texels`, or in all of a blank image. `deferred` is as for
    `Twin.converted`, and `by` as for `expect_reads`."""
    t, pixel = twin.t, twin.shape.pixel
    need_access(t, twin.shape, access, half)
    if pixel.is_srgb:
        t.need("cl_khr_srgb_image_writes")
    if twin.level:
        t.need("cl_khr_mipmap_image_writes")
    if texels is None and twin.is_blank:
        texels = some_texels(twin, twin.shape.count)
    elif texels is None:
        texels = some_texels(twin)
        texels = texels[len(texels) // 8 :]
    if colours is None:
        colours = t.colours(pixel, len(texels))
        if pixel.dtype == "f4" and t.device.has("fp32_infinities"):
            some = colours.reshape(-1)[t.rng.randrange(11) :: 11]
            some[:] = np.resize([np.inf, -np.inf, np.nan, 1e-40], len(some))
            colours = writable(pixel, colours)
    if half:
        colours = _as_halves(t, colours)
    words = ImageWords.of(twin.shape, half)
    has_level = bool(twin.levels) and t.device.has("cl_khr_mipmap_image_writes")
    arrays = [t.buffer(_COPIED, holding=x) for x in (whole_points(twin, texels), colours)]
    given: list[Argument] = [*([twin.level] if has_level else []), len(texels), *arrays]
    kernel, what = by or (
        t.kernel(writing(words, access, has_level), "paint"),
        f"write_image{words.suffix}",
    )
    _launch(twin, kernel, given, len(texels))
    written = Written(texels, colours, when_written(pixel, colours, language=t.device.language))
    twin.converted(written, f"after {what}", deferred)
    if pixel.dtype == "f2" and not half:
        _expect_one_rounding(twin, written)
