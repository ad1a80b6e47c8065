"""The sizes and kinds of storage that upstream's arguments choose, as an axis."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from clcts.harness.cases.effects import Effect
from clcts.harness.cases.matrix import HOST_FLAGS, TAKES_HOST, Matrix
from clcts.harness.cases.suite import Suite, Tag
from clcts.harness.cl.enums import ChannelOrder, ChannelType, Info, MemFlags, MemType
from clcts.harness.fixture import Fixture
from clcts.harness.values.images.formats import FEW_FORMATS, FORMATS, Format
from clcts.harness.values.images.shape import Box, Shape, with_axis
from clcts.harness.values.rect import Triple

from .making import (
    ACCESS_FLAGS,
    any_pitches,
    buffer_pitch_step,
    listed_format,
    tight_pitches,
    uneven_pitches,
)
from .twin import Twin

# The types by upstream's names for them.
IMAGE_KINDS = {
    "1D": MemType.IMAGE1D,
    "2D": MemType.IMAGE2D,
    "3D": MemType.IMAGE3D,
    "1Darray": MemType.IMAGE1D_ARRAY,
    "2Darray": MemType.IMAGE2D_ARRAY,
    "1Dbuffer": MemType.IMAGE1D_BUFFER,
}
# The most bytes of a 1D buffer image, by default and with --large. Its limit may be gigabytes.
_LONGEST = (1 << 20) + 48, 1 << 28
_FLAT = Info.DEVICE_IMAGE2D_MAX_WIDTH, Info.DEVICE_IMAGE2D_MAX_HEIGHT
_SOLID = Info.DEVICE_IMAGE3D_MAX_WIDTH, Info.DEVICE_IMAGE3D_MAX_HEIGHT


def limits_of(shape: Shape) -> list[Info]:
    """The query for each extent's limit."""
    if shape.kind is MemType.IMAGE3D:
        return [*_SOLID, Info.DEVICE_IMAGE3D_MAX_DEPTH]
    if shape.kind is MemType.IMAGE1D_BUFFER:
        return [Info.DEVICE_IMAGE_MAX_BUFFER_SIZE]
    sides = list(_FLAT[: shape.dimensions])
    return [*sides, Info.DEVICE_IMAGE_MAX_ARRAY_SIZE] if shape.is_array else sides


def any_shape(t: Fixture, kind: MemType, pixel: Format) -> Shape:
    """A few hundred texels. Some sides are a power of two, or beside one."""
    rank = Shape(kind, 1).rank
    if t.brevity > 1:
        return Shape.of(kind, (4, 2, 2), pixel)
    width, height, depth = (
        t.rng.choice([t.rng.randint(most // 4, most), most // 2 + t.rng.randint(-1, 1)])
        for most in ((512, 8, 8), (64, 32, 8), (32, 16, 8))[rank - 1]
    )
    return Shape.of(kind, (width, height, depth), pixel)


def _usual(t: Fixture, kind: MemType, pixel: Format) -> list[Shape]:
    return [any_shape(t, kind, pixel)]


def most_levels(shape: Shape) -> int:
    return max(shape.region[: shape.dimensions]).bit_length()


def _with_levels(t: Fixture, kind: MemType, pixel: Format) -> list[Shape]:
    shape = any_shape(t, kind, pixel)
    most = most_levels(shape)
    return [replace(shape, levels=t.rng.choice([most, t.rng.randint(2, most)]))]


def _with_one_level(t: Fixture, kind: MemType, pixel: Format) -> list[Shape]:
    return [replace(any_shape(t, kind, pixel), levels=1)]


def _small(t: Fixture, kind: MemType, pixel: Format) -> list[Shape]:
    some = t.rng.randint(1, 12), t.rng.randint(1, 8), t.rng.randint(1, 4)
    width, height, depth = t.rng.sample([1, t.rng.randint(1, 4), t.rng.randint(2, 8)], 3)
    return [Shape.of(kind, some, pixel), Shape.of(kind, (width, height, depth), pixel)]


def _largest(t: Fixture, kind: MemType, pixel: Format) -> list[Shape]:
    least = Shape.of(kind, (3, 2, 2), pixel)
    if least.pixel not in FEW_FORMATS and not t.large:
        t.skip("the largest images have this format only with --large")
    shapes = []
    for axis, limit in enumerate(limits_of(least)):
        side = int(t.query(t.device_id, limit))
        if least.kind is MemType.IMAGE1D_BUFFER:
            most = min(_LONGEST[t.large], t.device.max_allocation // 2)
            side = min(side, most // least.pixel.size)
        shapes.append(least.sized(with_axis(least.region, axis, side)))
    return shapes


def _spacious(t: Fixture, kind: MemType, pixel: Format) -> list[Shape]:
    """A little over 2 MiB, unless the device's limits are less."""
    least = Shape(kind, 1, pixel=pixel)
    count, sides = min(2 << 20, t.device.max_allocation // 4) // least.pixel.size, []
    for left, limit in zip(range(least.rank, 0, -1), limits_of(least), strict=True):
        side = int(count ** (1 / left) * t.rng.uniform(1, 1.2)) + 1
        sides.append(min(side, int(t.query(t.device_id, limit))))
        count //= side
    width, height, depth = (*sides, 1, 1)[:3]
    return [least.sized((width, height, depth))]


@dataclass(frozen=True)
class Run:
    """A choice of sizes and storage for images. `sizes` draws their shapes. They lie `in_buffer`,
    or else have one of `storages`; only those that take a pointer, if they `have_pitches`."""

    label: str
    needs: tuple[str, ...] = ()
    sizes: Callable[[Fixture, MemType, Format], list[Shape]] = _usual
    have_pitches: bool = False
    have_levels: bool = False
    in_buffer: bool = False
    storages: tuple[MemFlags, ...] = tuple(HOST_FLAGS.values())

    def shapes(self, t: Fixture, kind: MemType, pixel: Format) -> list[Shape]:
        return self.sizes(t, kind, pixel)

    def _pitches(self, t: Fixture, shape: Shape, storage: MemFlags) -> tuple[int, int]:
        if self.in_buffer:
            return any_pitches(t, shape, buffer_pitch_step(t))
        if shape.kind is MemType.IMAGE1D_BUFFER or not storage & TAKES_HOST:
            return 0, 0
        if not self.have_pitches:
            return tight_pitches(t, shape)
        # A row pitch of as many texels as there are rows has a test of its own, `coinciding_sizes`.
        while (pitches := uneven_pitches(t, shape))[0] == shape.height * shape.pixel.size:
            pass
        return pitches

    def twins(
        self,
        t: Fixture,
        kind: MemType,
        pixel: Format,
        access: str = "",
        tame: bool = False,
        *,
        exponent: int = 0,
        blank: bool = False,
        unused: int = 0,
    ) -> list[Twin]:
        """New images, or the levels of one, for a kernel's `access`. Without that they have any
        access for which the format is listed. `tame` and `exponent` are as for `t.texels`. With
        `blank`, those that are not made from data stay so. `unused` is as in a `Shape`."""
        if not access:
            listed = (x for x in ACCESS_FLAGS if x != "read_write")
            usable = [x for x in listed if t.context.has_format(ACCESS_FLAGS[x], kind, pixel)]
            access = t.rng.choice(usable or ["either"])
        pixel, flags, twins = listed_format(t, kind, pixel, access), ACCESS_FLAGS[access], []
        storages = [x for x in self.storages if x & TAKES_HOST or not self.have_pitches]
        in_buffer = self.in_buffer or kind is MemType.IMAGE1D_BUFFER
        for shape in self.shapes(t, kind, pixel):
            if self.have_levels:
                return Twin.mipmapped(t, shape, flags, tame, exponent)
            model = t.texels(replace(shape, unused=unused), pixel, tame=tame, exponent=exponent)
            storage = t.rng.choice(storages)
            if blank and not in_buffer and not storage & TAKES_HOST:
                twins.append(Twin.blank(t, model, flags | storage))
            else:
                pitches = self._pitches(t, shape, storage)
                twins.append(Twin.of(t, model, flags | storage, pitches, in_buffer=in_buffer))
        return twins


PLAIN = Run("plain")
PITCHES = Run("pitches", have_pitches=True)
SMALL = Run("small", sizes=_small)
MAX = Run("max", sizes=_largest)
IN_BUFFER = Run("buffer", in_buffer=True)
SPACIOUS = Run("megabytes", sizes=_spacious)
MIPMAPS = Run("mipmaps", ("cl_khr_mipmap_image",), _with_levels, have_levels=True)
ONE_LEVEL = replace(MIPMAPS, sizes=_with_one_level)
RUNS = (PLAIN, PITCHES, SMALL, MAX, MIPMAPS)


def any_place(t: Fixture, shape: Shape, region: Triple) -> Triple:
    """An origin for the region. On each axis it often touches an edge."""
    x, y, z = (
        t.rng.choice([0, whole - part, *[t.rng.randint(0, whole - part)] * 2])
        for whole, part in zip(shape.region, region, strict=True)
    )
    return x, y, z


def any_box(t: Fixture, shape: Shape, within: Triple | None = None) -> Box:
    """A box no larger than `within`. Its sides are often 1, or as long as they can be."""
    width, height, depth = (
        t.rng.choice([1, most, *[t.rng.randint(1, most)] * 3]) for most in within or shape.region
    )
    return any_place(t, shape, (width, height, depth)), (width, height, depth)


def some_boxes(t: Fixture, shape: Shape, count: int) -> list[Box]:
    """Boxes at random, and then the last texel."""
    last = shape.width - 1, shape.height - 1, shape.depth - 1
    return [*(any_box(t, shape) for _ in range(count - 1)), (last, (1, 1, 1))]


def for_each_kind(
    suite: Suite, cases: Matrix, kinds: Mapping[str, object] = IMAGE_KINDS
) -> Callable[[Callable[..., None]], None]:
    """Registers a `khronos` test for each of upstream's names, which gets its value."""

    def register(function: Callable[..., None]) -> None:
        for name, kind in kinds.items():
            suite.test(
                Tag.KHRONOS,
                each={name: kind},
                name="test_{}",
                upstream=name,
                cases=cases,
                family=f"{suite.name}_{{}}",
            )(function)

    return register


def image_choices(suite: str, axis: str = "run") -> list[Mapping[str, Effect | Sequence[str]]]:
    """The words that upstream's image binaries share, for a suite whose values of `axis` start with
    the label of a `Run`."""

    def having(**wanted: object) -> list[str]:
        ((name, value),) = wanted.items()
        return [f"{suite}/*/format={f.label}" for f in FORMATS if getattr(f, name) == value]

    runs = {
        "": [PLAIN, IN_BUFFER],
        "use_pitches": [PITCHES],
        "small_images": [SMALL],
        "max_images": [MAX],
        "test_mipmaps": [MIPMAPS],
    }
    return [
        {word: [f"{suite}/*/{axis}={run.label}*" for run in some] for word, some in runs.items()},
        {f"CL_{order.name}": some for order in ChannelOrder if (some := having(order=order))},
        {f"CL_{kind.name}": some for kind in ChannelType if (some := having(type=kind))},
        {word: having(suffix=x) for word, x in (("float", "f"), ("int", "i"), ("uint", "ui"))},
        {"debug_trace": Effect(ignored="it only adds to upstream's log")},
    ]


def image_titles(name: str, words: str = "") -> dict[str, str]:
    """The titles that upstream's lists give the runs of `Images (name)`, which all have `words`."""
    runs = {
        f"Images ({name})": "",
        f"Images ({name} pitch)": "use_pitches",
        f"Images ({name} small)": "small_images",
        f"Images ({name} max size)": "max_images",
        f"Mipmaps ({name})": "test_mipmaps",
    }
    return {title: f"{run} {words}".strip() for title, run in runs.items()}
