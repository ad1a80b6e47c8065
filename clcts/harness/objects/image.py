"""Images and samplers."""

from __future__ import annotations

from clcts.harness.values.images.sampling import Sampling
from clcts.harness.values.images.shape import Shape

from .memory import Memory
from .ownership import ContextState, Owner, Resource


class Image(Memory):
    """`pitches` are those that it was made with, and `parent` holds its texels."""

    pitches = (0, 0)
    parent: Memory | None = None

    def __init__(self, owner: Owner, state: ContextState, shape: Shape) -> None:
        super().__init__(owner, state, shape.size)
        self.shape = shape


class Sampler(Resource):
    c_type = "cl_sampler"
    release_call = "clReleaseSampler"
    settings: Sampling
