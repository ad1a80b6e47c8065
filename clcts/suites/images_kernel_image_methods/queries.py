"""The query functions, for every type, format and access qualifier."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from clcts.harness import (
    FORMATS,
    IMAGE_TYPES,
    PLAIN,
    ChannelOrder,
    ChannelType,
    Fixture,
    Format,
    Image,
    MemFlags,
    MemType,
    Run,
    Shape,
    Source,
    axes,
)
from clcts.harness.support import (
    FEW_FORMATS,
    IN_BUFFER,
    RGBA_FORMATS,
    RUNS,
    ImageWords,
    for_each_kind,
    image_source,
    need_access,
)

from . import suite

ACCESS = ("read_only", "write_only", "read_write")
LATER_ORDERS = ("ABGR", "DEPTH", "sRGB", "sRGBx", "sRGBA", "sBGRA")
# By how their names end.
LATER_TYPES = {
    "_101010_2": "opencl_3_0",
    "_101010_EXT": "__opencl_c_ext_image_unorm_int_2_101010",
    "_EXT": "__opencl_c_ext_image_unsigned_10x6_12x4_14x2",
}


def _translation(function: str, members: Sequence[ChannelOrder | ChannelType]) -> str:
    """The language's constants need not have the host's values, but they must differ."""
    lines = []
    for member in members:
        name = f"CLK_{member.name}"
        line = f"    case {name}: return {member.value:#x};\n"
        if member.name in LATER_ORDERS:
            line = f"#if __OPENCL_C_VERSION__ >= 200 || defined({name})\n{line}#endif\n"
        elif member.name.endswith(tuple(LATER_TYPES)):
            line = f"#ifdef {name}\n{line}#endif\n"
        lines.append(line)
    body = f"    switch (x) {{\n{''.join(lines)}    }}\n    return -1;\n"
    return f"int {function}(int x)\n{{\n{body}}}\n"


PRELUDE = _translation("order_on_host", sorted({pixel.order for pixel in FORMATS})) + _translation(
    "type_on_host", sorted({pixel.type for pixel in FORMATS})
)


def _needs_for_constants(pixel: Format) -> list[str]:
    needs = ["opencl_c_2"] if pixel.order.name in LATER_ORDERS and pixel.channels != "d" else []
    later = [need for end, need in LATER_TYPES.items() if pixel.type.name.endswith(end)]
    return [*needs, later[0], "source"] if later else needs  # another compiler may lack the macro


def _answers(shape: Shape) -> dict[str, int]:
    """By the expression that asks, in which # stands for the image."""
    answers = {
        "order_on_host(get_image_channel_order(#))": int(shape.pixel.order),
        "type_on_host(get_image_channel_data_type(#))": int(shape.pixel.type),
    }
    for name, side in zip(
        ("width", "height", "depth")[: shape.dimensions], shape.region, strict=False
    ):
        answers[f"get_image_{name}(#)"] = side
    sides = {1: (), 2: shape.region[:2], 3: (*shape.region, 0)}[shape.dimensions]
    answers |= {f"get_image_dim(#).s{lane}": side for lane, side in enumerate(sides)}
    if shape.is_array:
        answers["get_image_array_size(#)"] = shape.region[shape.dimensions]
    if shape.levels:
        answers["get_image_num_mip_levels(#)"] = shape.levels
    return answers


@cache
def _asking(parameters: tuple[str, ...], questions: tuple[str, ...]) -> Source:
    lines = "".join(f"    out[{n}] = {question};\n" for n, question in enumerate(questions))
    return image_source(
        f"{PRELUDE}kernel void ask({', '.join(parameters)}, global int *out)\n{{\n{lines}}}"
    )


def expect_answers(t: Fixture, images: Sequence[tuple[str, Image]]) -> None:
    """One kernel asks everything of each image, which has an access qualifier."""
    parameters, answers = [], dict[str, int]()
    for n, (access, image) in enumerate(images):
        shape = image.shape
        need_access(t, shape, access)
        t.need(*_needs_for_constants(shape.pixel))
        parameters.append(f"{access} {ImageWords.of(shape).c_type} image{n}")
        answers |= {text.replace("#", f"image{n}"): x for text, x in _answers(shape).items()}
    kernel = t.kernel(_asking(tuple(parameters), tuple(answers)), "ask")
    expected = np.array([*answers.values()], np.int32)
    out = t.buffer(MemFlags.COPY_HOST_PTR, unlike=expected)
    t.queue.launch(kernel, [*(image for _, image in images), out], 1, local=1)
    got = t.read(out, expected)
    for n, (question, answer) in enumerate(answers.items()):
        t.expect_numbers(got[4 * n : 4 * n + 4], [answer], question)


@for_each_kind(suite, axes(run=RUNS, access=ACCESS[:2], format=FORMATS))
def _answered(t: Fixture, kind: MemType, run: Run, access: str, format: Format) -> None:
    """A kernel is told an image's extents, channel order and data type."""
    twins = run.twins(t, kind, format, access, unused=t.rng.randint(0, 1))
    for image in dict.fromkeys(twin.image for twin in twins):
        expect_answers(t, [(access, image)])


@suite.test(cases=axes(kind=IMAGE_TYPES, format=FORMATS))
def test_read_write(t: Fixture, kind: MemType, format: Format) -> None:
    """The same for an image that the kernel may both read and write."""
    (twin,) = PLAIN.twins(t, kind, format, "read_write")
    expect_answers(t, [("read_write", twin.image)])


@suite.test(cases=axes(access=ACCESS, format=FEW_FORMATS))
def test_2d_from_buffer(t: Fixture, access: str, format: Format) -> None:
    """The width of an image in a buffer is not its pitch."""
    (twin,) = IN_BUFFER.twins(t, MemType.IMAGE2D, format, access)
    expect_answers(t, [(access, twin.image)])


@suite.test(cases=axes(kind=IMAGE_TYPES), effort=20)
def test_several_images(t: Fixture, kind: MemType) -> None:
    """Each of a kernel's images has its own answers, which change with the arguments."""
    uses = [("read_only", kind), ("write_only", MemType.IMAGE2D), *[("read_only", kind)] * 2]
    uses.append(("read_only", MemType.IMAGE1D_ARRAY))
    for _ in range(4):
        formats = t.rng.sample(RGBA_FORMATS, len(uses))
        images = [
            (access, PLAIN.twins(t, each, pixel, access)[0].image)
            for (access, each), pixel in zip(uses, formats, strict=True)
        ]
        expect_answers(t, images)
