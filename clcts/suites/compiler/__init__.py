"""Programs: their sources, options, headers, objects, libraries and binaries."""

from clcts.harness import Effect, Suite

suite = Suite(
    "compiler",
    needs=["opencl_1_2", "compiler"],
    title="Compiler",
    passes_unrun_upstream=["test_options_denorm_cache", "test_pragma_unroll", "test_unload_*"],
    words=dict.fromkeys(
        (
            "--spirv-binaries-path *",
            "--include-test-directory *",
            "--second-include-test-directory *",
        ),
        Effect(ignored="clcts makes its headers and SPIR-V modules as it runs"),
    ),
)
