"""An image and its model, and the host's commands on both."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from clcts.harness.cl.enums import MapFlags, MemFlags, MemType
from clcts.harness.fixture import Fixture
from clcts.harness.objects.image import Image
from clcts.harness.objects.memory import Buffer
from clcts.harness.objects.queue import Mapping
from clcts.harness.values.data import Array, Bytes
from clcts.harness.values.images.colours import CODE_REACH, FILL_REACH, when_written
from clcts.harness.values.images.shape import Box, Shape
from clcts.harness.values.images.texels import Texels, Written
from clcts.harness.values.numeric.allowed import Allowed
from clcts.harness.values.rect import Layout, Triple

from .making import any_skew, laid_out, make_image


@dataclass(eq=False)
class Twin:
    """Each method makes a command on `t.queue`, and then checks it or changes the model. A box is
    an origin and a region in texels. For a mipmapped image this is one of its `levels`.
    `is_copied` says that the texels may have gone by way of their colours. An image that `is_blank`
    holds nothing yet, so the next command must write all of it."""

    t: Fixture
    image: Image
    model: Texels
    level: int = 0
    levels: list[Twin] = field(default_factory=list)
    is_copied: bool = False
    is_blank: bool = False

    @staticmethod
    def of(
        t: Fixture,
        model: Texels,
        flags: MemFlags = MemFlags.COPY_HOST_PTR,
        pitches: tuple[int, int] = (0, 0),
        *,
        in_buffer: bool = False,
    ) -> Twin:
        """A new image that holds the model's texels. `pitches` need a host pointer or a buffer."""
        in_buffer |= model.shape.kind is MemType.IMAGE1D_BUFFER
        return Twin(t, make_image(t, model, flags, pitches, in_buffer), model)

    @staticmethod
    def blank(t: Fixture, model: Texels, flags: MemFlags = MemFlags.NONE) -> Twin:
        """A new image of the model's shape, which no command has used."""
        t.fit(model.shape.size)
        return Twin(t, t.context.image(flags, model.shape), model, is_blank=True)

    @staticmethod
    def mipmapped(
        t: Fixture, shape: Shape, flags: MemFlags, tame: bool = False, exponent: int = 0
    ) -> list[Twin]:
        """The levels of a new image, which hold seeded texels."""
        t.need("cl_khr_mipmap_image")
        if shape.kind is MemType.IMAGE1D_BUFFER or shape.pixel.channels == "d":
            t.skip("such an image cannot have mip levels")
        storage = t.rng.choice([MemFlags.NONE, MemFlags.ALLOC_HOST_PTR])
        image, levels = t.context.image(flags | storage, shape), list[Twin]()
        for number in range(shape.levels):
            model = t.texels(shape.level(number), shape.pixel, tame=tame, exponent=exponent)
            levels.append(twin := Twin(t, image, model, number, levels))
            t.queue.write_image(image, t.host(model.data), box=twin.located(twin.whole))
        return levels

    @property
    def shape(self) -> Shape:
        return self.model.shape

    @property
    def whole(self) -> Box:
        return (0, 0, 0), self.shape.region

    def located(self, box: Box) -> tuple[tuple[int, ...], Triple]:
        """A box as a call takes it."""
        return self.image.shape.origin(box[0], self.level), box[1]

    def named(self, what: str) -> str:
        return f"{what}, level {self.level}" if self.levels else what

    def expect(
        self, what: str = "the image", written: Written | None = None, mapped: bool = False
    ) -> None:
        """Reads back the whole image, with all its levels, or has it `mapped`. The model takes on
        what was written."""
        for twin in self.levels or [self]:
            twin._expect_level(what, written if twin is self else None, mapped)

    def _expect_level(self, what: str, written: Written | None, mapped: bool) -> None:
        t, model, box = self.t, self.model, self.located(self.whole)
        mapping = t.queue.map_image(self.image, MapFlags.READ, box=box) if mapped else None
        if mapping:
            got, layout = mapping.memory, self.shape.layout(*mapping.pitches)
            what += f", mapped with pitches {mapping.pitches}"
        else:
            got, layout = t.poisoned(model.data), Layout()
            with t.context.api.scaffolding():
                t.queue.read_image(self.image, got, box=box)
        t.expect_texels(
            got, model, self.named(what), layout=layout, written=written, copied=self.is_copied
        )
        if written:
            model.view(self.whole)[:] = layout.view(got.data, self.shape.byte_region)
        if mapping:
            mapping.unmap()

    def read(self, box: Box, pitches: tuple[int, int] = (0, 0), blocking: bool = True) -> None:
        """The bytes between the rows must stay as they were."""
        t, part = self.t, self.model.cut(box)
        layout, before = part.shape.layout(*pitches), ~laid_out(part, pitches)
        got = t.host(before[: layout.end(part.shape.byte_region)], any_skew(t, part.shape.pixel))
        done = t.queue.read_image(
            self.image, got, box=self.located(box), pitches=pitches, blocking=blocking
        )
        if not blocking:
            done.wait()
        what = self.named(f"a read of {box[1]} at {box[0]} with pitches {pitches}")
        t.expect_texels(got, part, what, layout=layout, origin=box[0], copied=self.is_copied)
        if any(pitches):
            region = part.shape.byte_region
            layout.view(before, region)[:] = layout.view(got.data, region)
            t.expect_equal(got, before[: len(got)], f"the padding of {what}")

    def _replace(self, box: Box) -> Texels:
        """Gives a box of the model new texels."""
        part = self.t.texels(self.shape.sized(box[1]), self.shape.pixel)
        self.model.view(box)[:] = part.view(((0, 0, 0), box[1]))
        self.is_blank = False
        return part

    def write(self, box: Box, pitches: tuple[int, int] = (0, 0), blocking: bool = True) -> None:
        data = laid_out(self._replace(box), pitches)
        source = self.t.host(data, any_skew(self.t, self.shape.pixel))
        self.t.queue.write_image(
            self.image, source, box=self.located(box), pitches=pitches, blocking=blocking
        )

    def copy(self, source: Twin, box: Box, to: Triple) -> None:
        """From a box of `source`."""
        origin, _ = self.located((to, box[1]))
        self.t.queue.copy_image(source.image, self.image, box=source.located(box), to=origin)
        self.model.view((to, box[1]))[:] = source.model.view(box).copy()
        self.is_copied, self.is_blank = True, False

    def converted(
        self, written: Written, when: str, deferred: bool = False, mapped: bool = False
    ) -> None:
        """Checks the image after a change. If that is `deferred`, and each colour has only one
        conversion, it just changes the model, so that the next command follows directly."""
        pixel, self.is_copied, self.is_blank = self.shape.pixel, True, False
        if not deferred or pixel.suffix == "f":
            return self.expect(f"{when}, the image", written, mapped)
        codes = written.allowed.low.reshape(len(written.texels), -1)
        self.model.rows[written.texels] = pixel.packed(codes).reshape(-1, pixel.size)

    def fill(
        self,
        box: Box,
        colour: Array,
        deferred: bool = False,
        *,
        exact: bool = False,
        mapped: bool = False,
    ) -> None:
        """An `exact` colour is that of some codes, which must be the ones stored."""
        pixel, texels = self.shape.pixel, self.model.inside(box)
        given = self.t.host(
            colour[:1] if pixel.channels == "d" else colour, self.t.rng.choice([0, 4])
        )
        self.t.queue.fill_image(self.image, given, box=self.located(box))
        reach = CODE_REACH if exact else FILL_REACH
        one, count = when_written(pixel, colour[None], reach, language=""), len(texels)
        allowed = Allowed(
            np.tile(one.low, count), np.tile(one.high, count), np.tile(one.nan, count)
        )
        written = Written(texels, np.broadcast_to(colour, (count, 4)), allowed)
        self.converted(written, f"after a fill of {box[1]} at {box[0]}", deferred, mapped)

    def to_buffer(self, box: Box, buffer: Buffer, contents: Bytes, offset: int) -> None:
        """Checked at once. `contents` is the buffer's model."""
        t, part = self.t, self.model.cut(box)
        t.queue.copy_image(self.image, buffer, box=self.located(box), offset=offset)
        span = slice(offset, offset + part.shape.size)
        contents[span] = part.data
        got = t.read(buffer, contents)
        what = self.named(f"a copy of {box[1]} at {box[0]} to offset {offset}")
        t.expect_texels(got[span], part, what, origin=box[0], copied=True)
        contents[span] = got.data[span]
        t.expect_equal(got, contents, f"the buffer around {what}", span=span)

    def from_buffer(self, box: Box, buffer: Buffer, contents: Bytes, offset: int) -> None:
        self.t.queue.copy_image(buffer, self.image, box=self.located(box), offset=offset)
        target = self.model.view(box)
        target[:] = contents[offset : offset + target.size].reshape(target.shape)
        self.is_copied, self.is_blank = True, False

    def map(self, box: Box, flags: MapFlags, blocking: bool = True) -> Mapping:
        """Checks what the map shows, and if it is for writing, stores new texels in it."""
        t = self.t
        mapping = t.queue.map_image(self.image, flags, box=self.located(box), blocking=blocking)
        if not blocking:
            mapping.event.wait()
        if flags != MapFlags.WRITE_INVALIDATE_REGION and not self.is_blank:
            part = self.model.cut(box)
            what = self.named(f"a map of {box[1]} at {box[0]} with pitches {mapping.pitches}")
            layout = part.shape.layout(*mapping.pitches)
            t.expect_texels(
                mapping.memory, part, what, layout=layout, origin=box[0], copied=self.is_copied
            )
        if flags != MapFlags.READ:
            data = self._replace(box).data
            for mapped, packed in mapping.rows:
                mapped.store(data[packed])
        return mapping

    def viewed(self, image: Image) -> Twin:
        """Another image of the same texels."""
        return Twin(self.t, image, replace(self.model, shape=image.shape))
