"""Ranges that the local size does not divide."""

from clcts.harness import Effect, Suite

suite = Suite(
    "non_uniform_work_group",
    needs=("opencl_c_2",),
    title="Non Uniform Work Groups",
    passes_unrun_upstream=("test_non_uniform_*",),
    words={
        "-strict": Effect(
            refused="clcts lets a driver choose any local size, as the specification does"
        )
    },
)
