"""Buffers and sub-buffers."""

from clcts.harness import Suite

suite = Suite(
    "buffers", passes_unrun_upstream=("*long", "*_dual_devices", "test_image_migrate"), quick=40
)
