"""SPIR-V that no compiler wrote: every instruction, and what OpenCL C cannot say."""

from clcts.harness import Effect, Suite

suite = Suite(
    "spirv_new",
    needs=["opencl_1_2", "spirv", "compiler"],
    title="SPIRV new",
    passes_unrun_upstream=["*double*", "*half*", "*long*"],
    words={
        "--spirv-binaries-path *": Effect(ignored="clcts writes its own modules"),
        "--skip-spirv-version-check": Effect(
            ignored="a version that the device does not list gives no verdict"
        ),
    },
    only_computes=True,
)
