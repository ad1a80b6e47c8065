"""The instructions that read, write and ask about images."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from clcts.harness import (
    IMAGE_TYPES,
    PLAIN,
    TO_EDGE,
    Addressing,
    ChannelOrder,
    ChannelType,
    Filter,
    Fixture,
    Format,
    MemFlags,
    MemType,
    Sampling,
    Shape,
    Tag,
    Twin,
    axes,
    expect_reads,
    expect_writes,
)
from clcts.harness.support import FEW_FORMATS, OWN_MEMORY_TYPES, Member, formats_of, may_write

from . import suite
from .building import ITEM, Modules, at

FLOATS, SIGNED, UNSIGNED = formats_of("RGBA", "UNORM_INT8 SIGNED_INT16 UNSIGNED_INT8")
_ACCESS = {"read_only": "ReadOnly", "write_only": "WriteOnly", "read_write": "ReadWrite"}
_DIMENSIONS = {MemType.IMAGE1D_BUFFER: "Buffer"}
_CAPABILITIES = {"1D": "Sampled1D", "Buffer": "SampledBuffer"}


def _image(kind: MemType, access: str) -> str:
    """Declares `%Image`."""
    shape = Shape(kind, 1)
    dimension = _DIMENSIONS.get(kind, f"{shape.dimensions}D")
    more = [_CAPABILITIES.get(dimension), "ImageReadWrite" if access == "read_write" else None]
    lines = [f"OpCapability {name}" for name in ("ImageBasic", *more) if name]
    traits = f"{dimension} 0 {int(shape.is_array)} 0 0 Unknown {_ACCESS[access]}"
    return "\n".join([*lines, f"%Image = OpTypeImage %void {traits}"])


def _point(kind: MemType, scalar: str) -> str:
    """Makes `%point` of the item's four coordinates. Three of them go as four."""
    rank, four = Shape(kind, 1).rank, f"(OpLoad %{scalar}4 {at(f'{scalar}4', '%points')})"
    ways = {
        1: f"OpCompositeExtract %{scalar} {four} 0",
        2: f"OpVectorShuffle %{scalar}2 {four} %{scalar}4:null 0 1",
    }
    return f"%point = {ways.get(rank, four)}"


def _colour(pixel: Format) -> str:
    return "float4" if pixel.suffix == "f" else "uint4"


@dataclass(frozen=True)
class Read:
    """With no `sampler` it is OpImageRead. A `declared` one is a constant, and no argument."""

    sampler: Sampling | None = None
    scalar: str = "float"
    declared: bool = False
    access: str = "read_only"
    operand: str = ""
    needs: tuple[str, ...] = ()

    def text(self, colour: str) -> str:
        if not (how := self.sampler):
            return f"OpImageRead %{colour} %image %point {self.operand}"
        settings = (
            how.addressing.name.title().replace("_", "").replace("MirroredRepeat", "RepeatMirrored")
        )
        settings += f" {int(how.normalized)} {how.filter.name.title()}"
        sampler = f"(OpConstantSampler (OpTypeSampler) {settings})" if self.declared else "%how"
        both = f"(OpSampledImage (OpTypeSampledImage %Image) %image {sampler})"
        operands = "|".join(filter(None, ["Lod", self.operand]))
        return f"OpImageSampleExplicitLod %{colour} {both} %point {operands} %float:0"


def _reading(read: Read, kind: MemType, colour: str) -> Member | None:
    if read.sampler and kind is MemType.IMAGE1D_BUFFER:
        return None
    how = "((OpTypeSampler) %how)" if read.sampler and not read.declared else ""
    text = f"""
        {_image(kind, read.access)}
        kernel $name (%Image %image) {how} (%global_{read.scalar}4 %points) \\
            (%global_{colour} %out) {{
        {ITEM}
        {_point(kind, read.scalar)}
        OpStore {at(colour, "%out")} ({read.text(colour)})
        }}"""
    return Member(text, needs=["images_3d" if kind is MemType.IMAGE3D else "images"])


def _check_read(t: Fixture, modules: Modules, read: Read, kind: MemType, pixel: Format) -> None:
    how = read.sampler
    if how and kind is MemType.IMAGE1D_BUFFER:
        t.skip("a sampler cannot read this kind of image")
    with modules.running(t, read, kind, _colour(pixel)) as kernel:
        (twin,) = PLAIN.twins(t, kind, pixel, read.access, tame=True)
        by = kernel, f"`{read.text(_colour(pixel))}`"
        whole = read.scalar == "int"
        expect_reads(twin, how, access=read.access, declared=read.declared, whole=whole, by=by)


_COLOURS = ("float4", "uint4")
_READS = {
    "plain": Read(scalar="int"),
    "read_write": Read(scalar="int", access="read_write", needs=("images_read_write",)),
}
_SAMPLES = {
    "integer": Read(TO_EDGE, "int"),
    "float": Read(TO_EDGE),
    "linear": Read(Sampling(Addressing.CLAMP_TO_EDGE, Filter.LINEAR, False)),
    "constant_clamp": Read(Sampling(Addressing.CLAMP, Filter.NEAREST, False), declared=True),
    "constant_repeat": Read(Sampling(Addressing.REPEAT, Filter.LINEAR, True), declared=True),
    "constant_mirrored": Read(
        Sampling(Addressing.MIRRORED_REPEAT, Filter.NEAREST, True), declared=True
    ),
}
READS = Modules(_reading, most=12, read=_READS | _SAMPLES, kind=IMAGE_TYPES, colour=_COLOURS)
_FORMATS = FLOATS, SIGNED, UNSIGNED


@suite.test(cases=axes(read=_READS, kind=IMAGE_TYPES, format=_FORMATS), needs=["images"], effort=20)
def test_core_imageread(t: Fixture, read: Read, kind: MemType, format: Format) -> None:
    """It gives the texel's colour. The format says whether integers are signed."""
    _check_read(t, READS, read, kind, format)


@suite.test(
    cases=axes(read=_SAMPLES, kind=OWN_MEMORY_TYPES, format=_FORMATS), needs=["images"], effort=20
)
def test_core_imagesampleexplicitlod(t: Fixture, read: Read, kind: MemType, format: Format) -> None:
    """It gives what the sampler finds, whether that is an argument or a constant."""
    _check_read(t, READS, read, kind, format)


def _writing(
    access: str, kind: MemType, colour: str, operand: str = "", need: str = "images"
) -> Member:
    text = f"""
        {_image(kind, access)}
        kernel $name (%Image %image) (%uint %count) (%global_int4 %points) \\
            (%global_{colour} %colours) {{
        {ITEM}
        OpBranchConditional (OpULessThan %bool %i %count) %inside %end
        %inside:
        {_point(kind, "int")}
        OpImageWrite %image %point (OpLoad %{colour} {at(colour, "%colours")}) {operand}
        OpBranch %end
        %end:
        }}"""
    needs = ["images", need, *(["images_read_write"] if access == "read_write" else [])]
    return Member(
        text, needs=[*needs, *(["cl_khr_3d_image_writes"] if kind is MemType.IMAGE3D else [])]
    )


def _check_write(
    t: Fixture, modules: Modules, access: str, kind: MemType, pixel: Format, beyond: bool
) -> None:
    """Unless the instruction says whether an integer is signed, it cannot be saturated."""
    if not may_write(t, Shape(kind, 1)):
        t.skip("a kernel cannot write this kind of image")
    with modules.running(t, access, kind, _colour(pixel)) as kernel:
        (twin,) = PLAIN.twins(t, kind, pixel, access)
        texels = np.arange(twin.shape.count)[1::2][:4096]
        colours = t.colours(pixel, len(texels), beyond=beyond or pixel.suffix == "f")
        expect_writes(twin, colours, texels, access=access, by=(kernel, "`OpImageWrite`"))


_WRITABLE = ("write_only", "read_write")
WRITES = Modules(_writing, most=12, access=_WRITABLE, kind=IMAGE_TYPES, colour=_COLOURS)


@suite.test(
    cases=axes(access=_WRITABLE, kind=IMAGE_TYPES, format=_FORMATS), needs=["images"], effort=20
)
def test_core_imagewrite(t: Fixture, access: str, kind: MemType, format: Format) -> None:
    """It stores the colour in that texel, and in no other."""
    _check_write(t, WRITES, access, kind, format, beyond=False)


def _register(name: str, operand: str, pixel: Format, version: str) -> None:
    read, plane = Read(TO_EDGE, "int", True, operand=operand, needs=(version,)), MemType.IMAGE2D
    rest: dict[str, Any] = {"kind": [plane], "colour": [_colour(pixel)]}
    reads = Modules(_reading, read={"sampled": read}, **rest)
    writes = Modules(partial(_writing, operand=operand, need=version), access=_WRITABLE[:1], **rest)

    @suite.test(Tag.KHRONOS, name=f"test_{name}", needs=["images", version], effort=50)
    def test(t: Fixture) -> None:
        """A read may have this operand."""
        _check_read(t, reads, read, plane, pixel)

    @suite.test(name=f"test_{name}_write", needs=["images", version], effort=50)
    def write(t: Fixture) -> None:
        """A write may have this operand, and then saturates."""
        _check_write(t, writes, _WRITABLE[0], plane, pixel, beyond=True)


_register("spirv14_image_operand_signextend", "SignExtend", SIGNED, "spirv_1_4")
_register("spirv14_image_operand_zeroextend", "ZeroExtend", UNSIGNED, "spirv_1_4")
_register("spirv16_image_operand_nontemporal", "Nontemporal", FLOATS, "spirv_1_6")

_QUERIES = ("Size", "SizeLod", "Format", "Order", "Levels", "Size_of_sampled")


def _asking(query: str, kind: MemType) -> Member | None:
    rank, is_buffer = Shape(kind, 1).rank, kind is MemType.IMAGE1D_BUFFER
    if is_buffer and query in ("SizeLod", "Levels", "Size_of_sampled"):
        return None
    result, image = f"uint{rank}" if query.startswith("Size") and rank > 1 else "uint", "%image"
    if query == "Size_of_sampled":
        sampler = "(OpConstantSampler (OpTypeSampler) None 0 Nearest)"
        image = f"(OpImage %Image (OpSampledImage (OpTypeSampledImage %Image) %image {sampler}))"
    level = "%uint:0" if query == "SizeLod" else ""
    asked = f"OpImageQuery{query.partition('_')[0]} %{result} {image} {level}"
    store = (
        f"OpExtInst %void %std vstoren ({asked}) %size_t:0 %out"
        if result != "uint"
        else f"OpStore %out ({asked})"
    )
    kernel = f"kernel $name (%Image %image) (%global_uint %out) {{\n{store}\n}}"
    text = f"{_image(kind, 'read_only')}\n{kernel}"
    needs = ["images_3d" if kind is MemType.IMAGE3D else "images"]
    return Member(
        text, needs=[*needs, *(["cl_khr_mipmap_image_writes"] if query == "Levels" else [])]
    )


QUERIES = Modules(_asking, most=6, query=_QUERIES, kind=IMAGE_TYPES)


@suite.test(
    each=_QUERIES,
    name="test_core_imagequery{}",
    cases=axes(kind=IMAGE_TYPES, format=FEW_FORMATS[1:5:3]),
    needs=["images"],
    effort=20,
)
def queries(t: Fixture, query: str, kind: MemType, format: Format) -> None:
    """It tells what the host made. Orders and types count from 0, in the order of the API's."""
    if not _asking(query, kind):
        t.skip("this kind of image has no levels and no sampler")
    with QUERIES.running(t, query, kind) as kernel:
        if query == "Levels":
            shape = replace(Shape.of(kind, (16, 8, 4), format), levels=3)
            twin = Twin.mipmapped(t, shape, MemFlags.READ_ONLY)[0]
        else:
            (twin,) = PLAIN.twins(t, kind, format, "read_only")
        answers = {
            "Format": [format.type - ChannelType.SNORM_INT8],
            "Order": [format.order - ChannelOrder.R],
            "Levels": [len(twin.levels)],
        }
        expected = answers.get(query, twin.shape.region[: twin.shape.rank])
        t.compute(kernel, [twin.image], np.array(expected, np.uint32), 1, f"OpImageQuery{query}")
