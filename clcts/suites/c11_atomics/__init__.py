"""The atomic types and functions of OpenCL C 2.0."""

from clcts.harness import Suite

_SWITCHES = "continueOnError noGlobalVariables noGenericAddressSpace useHostPtr debug"

suite = Suite(
    "c11_atomics",
    needs=("opencl_c_2",),
    title="C11 Atomics",
    passes_unrun_upstream=("test_svm_*",),
    words=dict.fromkeys(
        ["-internalIterations *", "-maxDeviceThreads *", *(f"-{s}" for s in _SWITCHES.split())], ()
    ),
)
