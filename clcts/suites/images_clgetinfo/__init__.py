"""Making images, and what they tell of themselves."""

from clcts.harness import Suite
from clcts.harness.support import image_choices, image_titles

suite = Suite(
    "images_clgetinfo",
    needs=("opencl_1_2", "images"),
    binary="images/clGetInfo/test_cl_get_info",
    title="Images (API Info)",
    titles=image_titles("API Info"),
    choices=image_choices("images_clgetinfo"),
    passes_unrun_upstream=["*"],
)
