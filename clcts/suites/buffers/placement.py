"""A buffer or a sub-buffer, with a model of all the storage around it."""

from dataclasses import dataclass

from clcts.harness import Buffer, Bytes, Fixture, MemFlags


class Placed:
    """`buffer` lies at `origin` in `whole`, and `model` is its part of `whole_model`."""

    def __init__(self, t: Fixture, place: "Place", size: int) -> None:
        self._t = t
        self.origin = origin = (place.origin or 0) * t.device.alignment
        self.whole_model = t.random(origin + size + place.after)
        self.model = self.whole_model[origin : origin + size]
        if place.skew:
            host = t.host(self.whole_model, place.skew)
            self.whole = t.context.buffer(place.flags, len(host), host)
        else:
            self.whole = t.buffer(place.flags, holding=self.whole_model)
        self.buffer: Buffer = self.whole
        if place.origin is not None:
            self.buffer = self.whole.sub_buffer(slice(origin, origin + size))

    def expect_changed(self, span: slice, data: Bytes) -> None:
        """`span` of the buffer now holds `data`, and nothing else in the storage has changed."""
        before = self.whole_model.copy()
        self.model[span] = data
        changed = slice(self.origin + span.start, self.origin + span.stop)
        what = "the buffer" if self.buffer is self.whole else "the parent"
        self._t.expect_contents(
            self.whole, self.whole_model, what, before=before, span=changed, in_bulk=True
        )

    def expect_unchanged(self) -> None:
        self._t.expect_contents(self.whole, self.whole_model, "the source", in_bulk=True)


@dataclass(frozen=True)
class Place:
    """A sub-buffer has an `origin`, in units of the device's alignment, and bytes of its parent
    `after` it. `skew` misaligns the host's array."""

    label: str
    flags: MemFlags
    origin: int | None = None
    after: int = 0
    skew: int = 0

    def make(self, t: Fixture, size: int) -> Placed:
        return Placed(t, self, size)


PINNED = MemFlags.ALLOC_HOST_PTR | MemFlags.COPY_HOST_PTR
WHOLE_PLACES = (
    Place("buffer", MemFlags.NONE),
    Place("host_buffer", MemFlags.USE_HOST_PTR),
    Place("pinned_buffer", PINNED),
)
SUB_BUFFER_PLACES = (
    Place("sub_buffer", MemFlags.COPY_HOST_PTR, 3, 129),
    Place("host_sub_buffer", MemFlags.USE_HOST_PTR, 3, 129),
)
PLACES = (*WHOLE_PLACES, *SUB_BUFFER_PLACES)
RARER_PLACES = (
    Place("odd_host_buffer", MemFlags.USE_HOST_PTR, skew=1),
    Place("odd_host_sub_buffer", MemFlags.USE_HOST_PTR, 1, 5, skew=4),
    Place("first_sub_buffer", MemFlags.NONE, 0, 129),
    Place("last_sub_buffer", MemFlags.NONE, 2),
    Place("whole_sub_buffer", MemFlags.USE_HOST_PTR, 0),
    Place("pinned_sub_buffer", PINNED, 32, 129),
)
