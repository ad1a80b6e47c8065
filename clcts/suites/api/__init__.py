"""The host API: queries, limits, objects and their errors."""

from clcts.harness import Suite

suite = Suite(
    "api",
    title="API",
    passes_unrun_upstream=[
        "test_negative_*",
        "test_clone_*",
        "test_consistency_*",
        "test_native_kernel",
        "test_queue_hint",
        "test_queue_properties",
        "test_min_max_double_fp_config",
        "*image*",
        "*sampler*",
    ],
    quick=66,
)
