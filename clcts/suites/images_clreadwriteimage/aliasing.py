"""An image and the buffer that holds its texels."""

from clcts.harness import (
    Buffer,
    Fixture,
    Format,
    Info,
    MapFlags,
    MemFlags,
    MemType,
    Twin,
    any_box,
    axes,
    expect_reads,
    expect_writes,
)
from clcts.harness.support import (
    FOUR_UINTS,
    RGBA_FLOATS,
    RGBA_INTEGERS,
    any_pitches,
    any_place,
    any_shape,
    buffer_pitch_step,
    laid_out,
    listed_format,
)

from . import suite

KINDS = (MemType.IMAGE1D_BUFFER, MemType.IMAGE2D)
HOLDERS = ("buffer", "longer_buffer", "sub_buffer", "host_sub_buffer")


def _in_buffer(
    t: Fixture, kind: MemType, pixel: Format, holder: str = "buffer"
) -> tuple[Twin, Buffer]:
    shape = any_shape(t, kind, listed_format(t, kind, pixel))
    model, pitches, step = t.texels(shape, pixel), (0, 0), t.device.alignment
    if kind is MemType.IMAGE2D:
        pitches = any_pitches(t, shape, buffer_pitch_step(t))
        base = int(t.query(t.device_id, Info.DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT))
        step = max(step, base * pixel.size)
    data, start = laid_out(model, pitches), (3 * step if holder.endswith("sub_buffer") else 0)
    whole = t.random(start + len(data) + (0 if holder == "buffer" else 200))
    whole[start : start + len(data)] = data
    if holder == "svm_buffer":
        host = t.context.svm(MemFlags.SVM_FINE_GRAIN_BUFFER, len(whole)).memory
        if host.data.ctypes.data % step:
            t.skip("the allocation is less aligned than an image's buffer must be")
        host.store(whole)
    else:
        host = t.host(whole, alignment=step)
    is_used = holder in ("host_sub_buffer", "svm_buffer")
    flags = MemFlags.USE_HOST_PTR if is_used else MemFlags.COPY_HOST_PTR
    buffer = t.context.buffer(flags, len(whole), host)
    if start:
        buffer = buffer.sub_buffer(slice(start, start + len(data)))
    image = t.context.image(MemFlags.NONE, shape, pitches=pitches, buffer=buffer)
    return Twin(t, image, model), buffer


@suite.test(cases=axes(kind=KINDS, holder=HOLDERS, format=RGBA_FLOATS))
def test_image_sees_buffer(t: Fixture, kind: MemType, holder: str, format: Format) -> None:
    """A kernel and the host find in the image what a write, a copy or a map gave its buffer."""
    twin, buffer = _in_buffer(t, kind, format, holder)
    expect_reads(twin)
    for way in "write", "copy", "map":
        twin.model.data[:] = t.texels(twin.shape, format).data
        data = laid_out(twin.model, twin.image.pitches)
        if way == "write":
            t.queue.write(buffer, t.host(data))
        elif way == "copy":
            t.queue.copy(t.buffer(holding=data), buffer)
        else:
            mapping = t.queue.map(buffer, MapFlags.WRITE, slice(0, len(data)))
            mapping.memory.store(data)
            mapping.unmap()
        t.queue.finish()
        expect_reads(twin)
        twin.expect(f"after a {way} to its buffer, the image")


@suite.test(cases=axes(kind=KINDS, holder=HOLDERS, format=RGBA_INTEGERS))
def test_buffer_sees_image(t: Fixture, kind: MemType, holder: str, format: Format) -> None:
    """The buffer holds what a write, a fill, a map or a kernel gave the image."""
    twin, buffer = _in_buffer(t, kind, format, holder)
    pitches = twin.image.pitches
    for way in "write", "fill", "map", "kernel":
        box = any_box(t, twin.shape)
        if way == "write":
            twin.write(box)
        elif way == "fill":
            twin.fill(box, t.colours(format, 1, beyond=False)[0], deferred=True)
        elif way == "map":
            twin.map(box, MapFlags.WRITE).unmap()
        else:
            expect_writes(twin, deferred=True)
        t.queue.finish()
        got, what = t.read(buffer, laid_out(twin.model, pitches)), f"after a {way}, the buffer"
        t.expect_texels(got, twin.model, what, layout=twin.shape.layout(*pitches))


@suite.test(
    cases=axes(kind=KINDS, source=("buffer", "sub_buffer"), target=("buffer", "sub_buffer"))
)
def test_copy_between_images_in_buffers(
    t: Fixture, kind: MemType, source: str, target: str
) -> None:
    """Each side of a copy has its own pitch, and its own origin in its parent."""
    (start, _), (end, _) = (_in_buffer(t, kind, FOUR_UINTS, holder) for holder in (source, target))
    width, height, _ = map(min, start.shape.region, end.shape.region)
    box = any_box(t, start.shape, (width, height, 1))
    end.copy(start, box, any_place(t, end.shape, box[1]))
    end.expect()


@suite.test(cases=axes(kind=KINDS), needs=["svm_fine_buffers"])
def test_image_in_shared_memory(t: Fixture, kind: MemType) -> None:
    """An image may be made in a buffer that uses a fine-grained SVM allocation."""
    twin, _ = _in_buffer(t, kind, FOUR_UINTS, "svm_buffer")
    expect_reads(twin)
    twin.write(any_box(t, twin.shape))
    twin.expect(mapped=True)


@suite.test(cases=axes(kind=KINDS))
def test_image_outlives_buffer(t: Fixture, kind: MemType) -> None:
    """An image keeps its texels after its buffer is released, and other buffers are made."""
    twin, buffer = _in_buffer(t, kind, FOUR_UINTS)
    buffer.release()
    for _ in range(4):
        t.buffer(holding=t.random(buffer.size))
    expect_reads(twin)
    twin.expect()
