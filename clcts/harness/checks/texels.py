"""Checks of what an image holds, and of what a kernel reads from one."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import reduce

import numpy as np

from clcts.harness.cl.outcomes import Failure, WrongLane, named
from clcts.harness.objects.host import HostMemory
from clcts.harness.values.data import Array
from clcts.harness.values.images.colours import decoded, spread, when_kept
from clcts.harness.values.images.sampling import Sampling, in_texels, taps
from clcts.harness.values.images.texels import Texels, Written
from clcts.harness.values.numeric.allowed import Allowed, spelled
from clcts.harness.values.rect import Layout, Triple

from . import diagnosis, pictures
from .within import WithinChecks

_TIGHT = Layout()


def _listed(values: Array) -> str:
    return f"({', '.join(map(str, values))})"


def _choices(allowed: Allowed, row: int, lanes: int) -> str:
    return f"({', '.join(allowed.text(row * lanes + lane) for lane in range(lanes))})"


class TexelChecks(WithinChecks):
    @named
    def expect_texels(
        self,
        got: HostMemory,
        model: Texels,
        what: str = "the image",
        *,
        layout: Layout = _TIGHT,
        origin: Triple = (0, 0, 0),
        written: Written | None = None,
        copied: bool = False,
    ) -> None:
        """Memory holds the model's texels, apart from unused bits and those that were `written`.
        `origin` is where the model lies in its image. After a copy, either code for -1 will do."""
        shape, size = model.shape, model.shape.pixel.size
        seen = replace(model, data=layout.view(got.data, shape.byte_region).flatten())
        word = f"u{math.gcd(size, 8)}"
        differs = seen.data.view(word) != model.data.view(word)
        if not written and not differs.any():
            return self._trace_same(got, model, what, copied)
        columns = differs.reshape(shape.count, -1).T
        is_kept = reduce(np.logical_or, columns)
        if written:
            is_kept[written.texels] = False
        texels = np.flatnonzero(is_kept)
        kept = Written(texels, texels[:0], when_kept(shape.pixel, model.codes(texels), copied))
        for part in (part for part in (written, kept) if part and len(part.texels)):
            codes = seen.codes(part.texels)
            wrong = ~part.allowed.holds(codes.reshape(-1))
            lane = int(wrong.argmax())
            row, channel = divmod(lane, codes.shape[1])
            place = model.places(part.texels[row])
            start = replace(layout, origin=(place[0] * size, place[1], place[2]))
            name = f"{what}: channel {channel} of texel {_listed(place + origin)}"
            texel = got[int(start.start(shape.byte_region)) :]
            self._trace_channel(texel, model, channel, part.allowed[lane : lane + 1], name)
            if wrong[lane]:
                raise self._wrong_texel(what, model, seen, part, wrong.reshape(codes.shape), origin)

    def _trace_same(self, got: HostMemory, model: Texels, what: str, copied: bool) -> None:
        """A C program compares the bytes only where no other driver could give others."""
        pixel, row = model.shape.pixel, model.shape.byte_region[0]
        if pixel.has_fields or "x" in pixel.channels or (copied and pixel.suffix == "f"):
            self.count += 1
        else:
            is_tight = len(got) == len(model.data)
            self._check("expect_equal", what, got, model.data if is_tight else model.data[:row])

    def _trace_channel(
        self, texel: HostMemory, model: Texels, channel: int, allowed: Allowed, what: str
    ) -> None:
        pixel = model.shape.pixel
        word = texel if pixel.is_packed else texel[channel * pixel.dtype.itemsize :]
        if pixel.has_fields:
            field = int(pixel.shifts[channel]), int(pixel.bits[channel])
            ends = int(allowed.low[0, 0]), int(allowed.high[0, 0])
            self._check("expect_field", what, word, pixel.dtype.itemsize, *field, *ends)
        else:
            self._trace_block(word, allowed, 0, what)

    @staticmethod
    def _wrong_texel(
        what: str, model: Texels, seen: Texels, part: Written, wrong: Array, origin: Triple
    ) -> Failure:
        shape, pixel, rows = model.shape, model.shape.pixel, np.flatnonzero(wrong.any(axis=1))
        texel = part.texels[rows[0]]
        place = (model.places(texel) + origin)[: shape.rank]
        given = f" for the colour {_listed(part.colours[rows[0]])}" if len(part.colours) else ""
        failure = Failure(
            f"{what}: texel {_listed(place)} holds {pixel.channels}"
            f" = {_listed(seen.codes(np.array([texel]))[0])}{given}",
            [
                f"allowed: {_choices(part.allowed, rows[0], wrong.shape[1])}",
                f"wrong: {len(rows)} of {shape.text}",
            ],
        )
        # A destination starts as the complement of the model, and an image as the model.
        is_untouched = any(np.array_equal(seen.data, x) for x in (model.data, ~model.data))
        failure.damage = "unwritten" if is_untouched else "wrong"
        if shape.dimensions > 1:
            area = shape.width * shape.height
            plane = np.arange(area) + texel // area * area
            expected, marks = model.codes().copy(), np.zeros((shape.count, wrong.shape[1]), bool)
            expected[part.texels] = part.allowed.low[0].reshape(wrong.shape)
            marks[part.texels] = wrong
            failure.pictures = pictures.draw(
                model.places(plane)[:, :2] + origin[:2],
                decoded(pixel, expected[plane]),
                decoded(pixel, seen.codes(plane)),
                spread(pixel, marks[plane], alpha=False),
                texel % area,
            )
        return failure

    @named
    def expect_colours(
        self,
        got: HostMemory,
        allowed: Allowed,
        model: Texels,
        how: Sampling,
        points: Array,
        what: str,
    ) -> None:
        """Memory has the four lanes that are `allowed` for each point of a model."""
        colours = got.data.view(allowed.dtype).reshape(-1, 4)
        wrong = ~allowed.holds(colours.reshape(-1)).reshape(-1, 4)
        rows, shape = np.flatnonzero(wrong.any(axis=1)), model.shape
        if not len(rows):
            return self._trace_block(got, allowed[:4], 0, what)
        row, lane = int(rows[0]), int(wrong.argmax())
        self._trace_block(got, allowed[lane : lane + 1], lane, f"{what}: lane {lane}")
        found = taps(shape, how, points[row : row + 1])
        texels = [
            "the border"
            if is_border
            else f"texel {_listed(model.places(texel)[: shape.rank])}"
            f" = {_listed(model.codes(np.array([texel]))[0])}"
            for texel, is_border in zip(found.texels[:, 0], found.is_border[:, 0], strict=True)
        ]
        is_ours = not how.is_exact
        failure = WrongLane(
            f"{what} at {_listed(points[row, : shape.rank])} gave {_listed(colours[row])}",
            [
                f"allowed: {_choices(allowed, row, 4)}"
                + (", by a bound that the specification does not set" if is_ours else ""),
                f"from {', '.join(dict.fromkeys(texels))}",
                f"exactly at {', '.join(map(spelled, points[row, : shape.rank]))}",
                f"wrong: {len(rows)} of {len(points)} reads from {shape.text}",
            ],
        )
        failure.share = (row + 0.5) / len(points)
        damage, _ = diagnosis.of_lanes(colours.reshape(-1), allowed, np.flatnonzero(wrong))
        failure.damage = "unwritten" if damage == "unwritten" else "wrong"
        if shape.dimensions > 1:
            cells = np.floor(in_texels(shape, how, points)[:, :2]).astype(np.int64)
            with np.errstate(all="ignore"):
                middle = (allowed.low[0] / 2 + allowed.high[0] / 2).reshape(-1, 4)
            failure.pictures = pictures.draw(cells, middle, colours, wrong, row)
        raise failure
