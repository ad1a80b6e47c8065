"""The host's reads, writes and maps of images."""

from clcts.harness import Suite
from clcts.harness.support import image_choices, image_titles

suite = Suite(
    "images_clreadwriteimage",
    needs=("opencl_1_2", "images"),
    binary="images/clReadWriteImage/test_cl_read_write_images",
    title="Images (clReadWriteImage)",
    titles=image_titles("clReadWriteImage"),
    choices=image_choices("images_clreadwriteimage"),
    passes_unrun_upstream=["*"],
)
