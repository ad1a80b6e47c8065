"""Kernels that read images through samplers, and write them."""

from clcts.harness import Addressing, Suite, image_choices

NAME = "images_kernel_read_write"


def _using(*patterns: str) -> list[str]:
    return [f"{NAME}/*/use={pattern}/*" for pattern in patterns]


def _sampling(pattern: str) -> list[str]:
    """Writes have no sampler, and each case of the other runs has every mode that addresses."""
    others = () if pattern.endswith("none") else ("*[!d]_nearest", "*[!d]_linear")
    return _using(f"plain_{pattern}", "*write", *others)


FILTERS = {
    word: _using(f"*_{name.lower()}*", "*write")
    for name in ("NEAREST", "LINEAR")
    for word in (name, f"CL_FILTER_{name}")
}
# Each case draws its own storage and offsets.
WITHOUT_EFFECT = [
    *(f"{start}{way}_HOST_PTR" for start in ("", "CL_MEM_") for way in ("COPY", "USE", "ALLOC")),
    "NO_HOST_PTR",
    "no_offsets",
    "extra_validate",
]

suite = Suite(
    NAME,
    needs=("opencl_1_2", "images"),
    binary="images/kernel_read_write/test_image_streams",
    title="Images (Kernel)",
    words={
        **dict.fromkeys(WITHOUT_EFFECT, ()),
        "local_samplers": _using("*declared*", "*write"),
        "rounding": _using("*write"),
    },
    choices=[
        *image_choices(NAME, "use"),
        FILTERS,
        {f"CL_ADDRESS_{mode.name}": _sampling(f"*normalized_{mode.label}") for mode in Addressing},
        {word: _sampling(f"*_{word.lower()}_*") for word in ("NORMALIZED", "UNNORMALIZED")},
        {
            "read": _using("*nearest*", "*linear*"),
            "write": _using("*[!d]_write"),
            "read_write": _using("*_read_write"),
        },
    ],
    passes_unrun_upstream=["test_[123]d*"],
    only_computes=True,
)
