"""A buffer or a sub-buffer, with a model of all the storage around it."""

from dataclasses import dataclass

from clcts.harness import Buffer, Bytes, Fixture, MemFlags


class Placed:
    """`buffer` lies at `origin` in `whole`, and `model` is its part of `whole_model`."""

    def __init__(self, t: Fixture, flags: MemFlags, size: int, origin: int) -> None:
        self._t = t
        self.origin = origin
        self.whole_model = t.random(origin + size + (129 if origin else 0))
        self.model = self.whole_model[origin : origin + size]
        self.whole = t.buffer(flags, holding=self.whole_model)
        self.buffer: Buffer = self.whole
        if origin:
            self.buffer = self.whole.sub_buffer(slice(origin, origin + size))

    def expect_changed(self, span: slice, data: Bytes) -> None:
        """`span` of the buffer now holds `data`, and nothing else in the storage has changed."""
        before = self.whole_model.copy()
        self.model[span] = data
        changed = slice(self.origin + span.start, self.origin + span.stop)
        what = "the parent" if self.origin else "the buffer"
        self._t.expect_contents(
            self.whole, self.whole_model, what, before=before, span=changed, in_bulk=True
        )

    def expect_unchanged(self) -> None:
        self._t.expect_contents(self.whole, self.whole_model, "the source", in_bulk=True)


@dataclass(frozen=True)
class Place:
    label: str
    flags: MemFlags
    is_sub_buffer: bool

    def make(self, t: Fixture, size: int) -> Placed:
        return Placed(t, self.flags, size, 3 * t.device.alignment if self.is_sub_buffer else 0)


WHOLE_PLACES = (
    Place("buffer", MemFlags.NONE, False),
    Place("host_buffer", MemFlags.USE_HOST_PTR, False),
    Place("pinned_buffer", MemFlags.ALLOC_HOST_PTR | MemFlags.COPY_HOST_PTR, False),
)
SUB_BUFFER_PLACES = (
    Place("sub_buffer", MemFlags.COPY_HOST_PTR, True),
    Place("host_sub_buffer", MemFlags.USE_HOST_PTR, True),
)
PLACES = (*WHOLE_PLACES, *SUB_BUFFER_PLACES)
