"""Copies between images, and to and from buffers."""

from clcts.harness import Suite
from clcts.harness.support import image_choices, image_titles

suite = Suite(
    "images_clcopyimage",
    needs=("opencl_1_2", "images"),
    binary="images/clCopyImage/test_cl_copy_images",
    title="Images (clCopyImage)",
    titles=image_titles("clCopyImage"),
    choices=image_choices("images_clcopyimage"),
    passes_unrun_upstream=["*"],
)
