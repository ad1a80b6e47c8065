"""Shared virtual memory."""

from clcts.harness import Suite

suite = Suite(
    "svm",
    needs=["opencl_2_0", "svm"],
    binary="SVM/test_svm",
    title="SVM",
    passes_unrun_upstream=["*"],
    quick=30,
)
