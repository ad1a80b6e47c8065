"""What a kernel can ask of an image."""

from clcts.harness import Suite
from clcts.harness.support import image_choices, image_titles

suite = Suite(
    "images_kernel_image_methods",
    needs=("opencl_1_2", "images"),
    binary="images/kernel_image_methods/test_kernel_image_methods",
    title="Images (Kernel Methods)",
    titles=image_titles("Kernel Methods"),
    choices=image_choices("images_kernel_image_methods"),
    only_computes=True,
    passes_unrun_upstream=["*"],
)
