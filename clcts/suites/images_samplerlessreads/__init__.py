"""Kernels that read images without a sampler."""

from clcts.harness import Suite
from clcts.harness.support import image_choices, image_titles

suite = Suite(
    "images_samplerlessreads",
    needs=("opencl_1_2", "images"),
    binary="images/samplerlessReads/test_samplerless_reads",
    title="Images (Samplerless)",
    titles=image_titles("Samplerless"),
    choices=image_choices("images_samplerlessreads"),
    words={"read_write": ["images_samplerlessreads/*/access=read_write"]},
    only_computes=True,
    passes_unrun_upstream=["*"],
)
