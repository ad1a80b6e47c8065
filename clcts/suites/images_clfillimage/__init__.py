"""Fills of images."""

from clcts.harness import Suite
from clcts.harness.support import image_choices, image_titles

suite = Suite(
    "images_clfillimage",
    needs=("opencl_1_2", "images"),
    binary="images/clFillImage/test_cl_fill_images",
    title="Images (clFillImage)",
    titles=image_titles("clFillImage"),
    choices=image_choices("images_clfillimage"),
    passes_unrun_upstream=["*"],
)
