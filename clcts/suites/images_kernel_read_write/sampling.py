"""Reads through a sampler."""

from clcts.harness import (
    FLOAT,
    FLOAT_FORMATS,
    Addressing,
    Filter,
    Fixture,
    Format,
    MemFlags,
    MemType,
    Shape,
    Source,
    axes,
)

from . import suite

LOOK = Source("""
kernel void look(read_only image2d_t image, sampler_t how, global const float2 *at,
                 global float4 *out)
{
    out[get_global_id(0)] = read_imagef(image, how, at[get_global_id(0)]);
}
""")
EDGES = (Addressing.CLAMP, Addressing.CLAMP_TO_EDGE)


@suite.test(needs=["images"], cases=axes(format=FLOAT_FORMATS, edge=EDGES))
def test_read_nearest(t: Fixture, format: Format, edge: Addressing) -> None:
    """A nearest read gives the texel under the point, and the border or edge beyond the image."""
    texels = t.texels(Shape(MemType.IMAGE2D, 19, 11), format)
    sampler = t.context.sampler(edge, Filter.NEAREST, normalized=False)
    points = t.array(FLOAT.vector(2), t.elements, between=(-3, 22))
    allowed = texels.sampled(sampler.settings, points)
    image, out = t.image(texels.shape, texels, MemFlags.READ_ONLY), t.buffer(unlike=allowed)
    arguments = [image, sampler, t.buffer(holding=points), out]
    t.queue.launch(t.kernel(LOOK, "look"), arguments, t.elements)
    t.expect_within(out, allowed, inputs=[points])
