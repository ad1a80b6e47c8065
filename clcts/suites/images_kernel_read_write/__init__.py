"""Kernels that read and write images."""

from clcts.harness import Suite

suite = Suite(
    "images_kernel_read_write",
    binary="images/kernel_read_write/test_image_streams",
    unfinished=True,
)
