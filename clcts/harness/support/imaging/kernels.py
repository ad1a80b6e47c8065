"""Kernels that call one image function at listed points."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from clcts.harness.cl.enums import MemType
from clcts.harness.fixture import Fixture
from clcts.harness.objects.program import Source, pragmas
from clcts.harness.values.images.shape import Shape

# Each extension, and what shows that a source needs it.
_EXTENSIONS = {
    "cl_khr_3d_image_writes": "write(_only)? image3d_t",
    "cl_khr_mipmap_image": r"\blod\b|mip_levels",
    "cl_khr_mipmap_image_writes": "int lod",
    "fp16": "half4",
}
_COLOURS = {"f": "float4", "i": "int4", "ui": "uint4", "h": "half4"}


def image_source(text: str) -> Source:
    """With the extensions that its images need."""
    needs = tuple(name for name, sign in _EXTENSIONS.items() if re.search(sign, text))
    # A listed depth format is enough, since those are core from OpenCL 2.0 on.
    depth = pragmas(["cl_khr_depth_images"]) if "depth_t" in text else ""
    return Source(depth + text.lstrip(), needs=needs)


@dataclass(frozen=True)
class ImageWords:
    """The OpenCL C for one kind of image. `lanes` picks its coordinates from a vector of four."""

    c_type: str
    lanes: str
    suffix: str

    @staticmethod
    def of(shape: Shape, half: bool = False) -> ImageWords:
        depth = "_depth" if shape.pixel.channels == "d" else ""
        lanes = (".x", ".xy", "")[shape.rank - 1]
        return ImageWords(
            f"{shape.kind.label}{depth}_t", lanes, "h" if half else shape.pixel.suffix
        )

    @property
    def colour(self) -> str:
        return _COLOURS[self.suffix]

    def read(self, image: str, point: str, sampler: str = "", level: str = "") -> str:
        """Four lanes. A depth is given as the red of an opaque colour."""
        arguments = ", ".join(filter(None, [image, sampler, point + self.lanes, level]))
        call = f"read_image{self.suffix}({arguments})"
        return f"(float4)({call}, 0, 0, 1)" if "depth" in self.c_type else call

    def write(self, image: str, point: str, colour: str, level: str = "") -> str:
        if "depth" in self.c_type:
            colour += ".x"
        arguments = ", ".join(filter(None, [image, point + self.lanes, level, colour]))
        return f"write_image{self.suffix}({arguments})"


def _write_needs(t: Fixture, shape: Shape) -> list[str]:
    if shape.kind is MemType.IMAGE3D:
        return ["cl_khr_3d_image_writes"]
    is_old = t.device.has("embedded") and not t.device.has("opencl_2_0")
    is_array = shape.kind is MemType.IMAGE2D_ARRAY
    return ["cles_khr_2d_image_array_writes"] if is_old and is_array else []


def may_write(t: Fixture, shape: Shape) -> bool:
    """Whether a kernel can write images of this type."""
    return not t.device.lacks(_write_needs(t, shape))


def need_access(t: Fixture, shape: Shape, access: str, half: bool = False) -> None:
    """Skips unless a kernel may take such an image with this qualifier."""
    pixel = shape.pixel
    if half and (pixel.suffix != "f" or pixel.dtype == "f4" or pixel.is_srgb):
        t.skip("the half functions are not defined for this format")
    if pixel.channels == "d" and (half or shape.dimensions != 2):
        t.skip("there is no such function for depth images")
    if half:
        t.need("fp16")
    if access == "read_write":
        t.need("images_read_write")
    if access != "read_only":
        t.need(*_write_needs(t, shape))


@cache
def reading(words: ImageWords, access: str, scalar: str, sampler: str, level: str) -> Source:
    """The kernel `look`. `sampler` is empty, `how` for an argument, or the flags of a constant.
    `level` is empty, or the last arguments of the call, which may use `lod`."""
    constant = f"constant sampler_t how = {sampler};\n" if sampler.startswith("CLK_") else ""
    more = (" sampler_t how," if sampler == "how" else "") + (" float lod," if level else "")
    return image_source(f"""{constant}
kernel void look({access} {words.c_type} image,{more}
                 global const {scalar}4 *at, global {words.colour} *out)
{{
    size_t i = get_global_id(0);
    out[i] = {words.read("image", "at[i]", "how" if sampler else "", level)};
}}""")


@cache
def comparing(words: ImageWords) -> Source:
    """The kernel `compare`, which marks the lanes that a sampler changes."""
    return image_source(f"""
kernel void compare(read_only {words.c_type} image, sampler_t how,
                    global const int4 *at, global int4 *differ)
{{
    size_t i = get_global_id(0);
    differ[i] = {words.read("image", "at[i]")} != {words.read("image", "at[i]", "how")};
}}""")


@cache
def writing(words: ImageWords, access: str, has_level: bool) -> Source:
    """The kernel `paint`."""
    return image_source(f"""
kernel void paint({access} {words.c_type} image,{" int lod," if has_level else ""} uint count,
                  global const int4 *at, global const {words.colour} *colours)
{{
    size_t i = get_global_id(0);
    if (i < count)
        {words.write("image", "at[i]", "colours[i]", "lod" if has_level else "")};
}}""")
