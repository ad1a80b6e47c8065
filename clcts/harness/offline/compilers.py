"""The offline compilers: a team's own, by upstream's protocol, or clang."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from clcts import system
from clcts.harness.cases.settings import SPIR_V, Compilation
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.outcomes import NotCompiled

from .tools import Tools, words_of

# Older ones lack OpenCL C 3.0, and before the second the back end is experimental.
OLDEST_CLANG, OLDEST_BACK_END = 14, 20
# Every compiler and validator that we take knows this version.
_NEWEST_VERSION = "1.4"
_FEATURE_MACRO = r"(?:cl_|cles_|__opencl_c_)\w+"


class Job(NamedTuple):
    """`described` is the device's file, and `extensions` are those of SPIR-V that it takes."""

    source: Path
    options: str
    output: Path
    device: DeviceInfo
    described: Path
    extensions: frozenset[str]


class Compiler(Protocol):
    @property
    def identity(self) -> str:
        """A folder's name, which changes when the compiler does."""

    def compile(self, job: Job, tools: Tools) -> None: ...


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


@dataclass(frozen=True)
class OwnCompiler:
    command: str
    mode: str

    @cached_property
    def identity(self) -> str:
        """It goes by the contents of the files that the command names, wherever they lie."""
        first, *rest = words_of(self.command)
        paths = map(Path, (shutil.which(first) or first, *rest))
        return f"own-{digest(*(x.read_bytes() if x.is_file() else bytes(x) for x in paths))}"

    def compile(self, job: Job, tools: Tools) -> None:
        words = [*words_of(self.command), f"--mode={self.mode}", f"--source={job.source}"]
        words += [f"--output={job.output}", f"--cl-device-info={job.described}"]
        tools.run(
            "compiler", [*words, *(["--", *system.split_words(job.options)] if job.options else [])]
        )


@dataclass(frozen=True)
class Clang:
    """Without a `translator` it uses its own back end. It does not optimise, since that is for the
    driver to do, and LLVM would invent integers of widths that SPIR-V lacks."""

    path: str
    version: str
    translator: str = ""

    @cached_property
    def identity(self) -> str:
        programs = filter(None, (self.path, self.translator))
        said = (_says(program, "--version").split("InstalledDir")[0] for program in programs)
        return f"clang-{self.version}-{digest(*(text.encode() for text in said))}"

    def compile(self, job: Job, tools: Tools) -> None:
        device = job.device
        version = max(
            x
            for x in device.spirv_versions
            if x <= _NEWEST_VERSION or x == device.spirv_versions[0]
        )
        if self.translator:
            target = "spir64" if device.address_bits == 64 else "spir"
        else:
            target = f"spirv{device.address_bits}v{version}"
        offered = [name for name in device.features if re.fullmatch(_FEATURE_MACRO, name)]
        # No clang that we know has OpenCL C 3.1, whose additions 3.0 has as extensions.
        options = system.split_words(job.options.replace("-cl-std=CL3.1", "-cl-std=CL3.0"))
        (macros := job.output.with_suffix(".h")).write_text(self._macros(device, offered))
        words: list[str | Path] = [self.path, "-c", "-x", "cl", f"--target={target}", "-O0"]
        words += ["-fno-crash-diagnostics", "-fgnu89-inline", "-Xclang", "-disable-O0-optnone"]
        words += ["-Xclang", f"-cl-ext=-all{''.join(f',+{name}' for name in offered)}"]
        words += ["-include", macros, *options, job.source, "-o"]
        extensions = ",".join(f"+{name}" for name in sorted(job.extensions) if self._knows(name))
        more = [f"--spirv-ext={extensions}"] if extensions else []
        if not self.translator:
            tools.run("compiler", [*words, job.output, *(x for y in more for x in ("-mllvm", y))])
            return
        tools.run("compiler", [*words, bitcode := job.output.with_suffix(".bc"), "-emit-llvm"])
        more.append(f"--spirv-max-version={version}")
        tools.run("compiler", [self.translator, bitcode, *more, "-o", job.output])

    def _macros(self, device: DeviceInfo, offered: list[str]) -> str:
        """For SPIR-V, clang's header defines the macros of features that the device may lack."""
        known = _says(
            self.path, "-x", "cl", "--target=spir64", "-cl-std=CL3.0", "-dM", "-E", os.devnull
        )
        lacking = set(re.findall(f"#define ({_FEATURE_MACRO})", known)) - set(offered)
        lines = [f"#undef {name}" for name in sorted(lacking)]
        lines += [
            "#undef __OPENCL_VERSION__",
            "#define __OPENCL_VERSION__ {}{}0".format(*device.level),
        ]
        lines += [] if device.has("images") else ["#undef __IMAGE_SUPPORT__"]
        lines += ["#define __EMBEDDED_PROFILE__ 1"] if device.has("embedded") else []
        return "\n".join(lines) + "\n"

    def _knows(self, extension: str) -> bool:
        """Both refuse the name of one that they lack."""
        return extension.startswith(("SPV_KHR", "SPV_EXT")) and _is_known(self, extension)


@cache
def _says(*words: str) -> str:
    """Whether or not it succeeds."""
    try:
        return Tools().run("compiler", words)
    except NotCompiled as failure:
        return failure.log


@cache
def _is_known(clang: Clang, extension: str) -> bool:
    """The translator reads its options only if it has some input."""
    flag = f"--spirv-ext=+{extension}"
    if clang.translator:
        return extension not in _says(clang.translator, flag, __file__, "-o", os.devnull)
    return extension not in _says(
        clang.path,
        "-x",
        "cl",
        "--target=spirv64",
        "-mllvm",
        flag,
        "-c",
        os.devnull,
        "-o",
        os.devnull,
    )


def _installed(name: str) -> dict[str, str]:
    """The programs on the path of this name, with or without a number, by their versions."""
    found: dict[str, str] = {}
    numbered = (
        x.name for folder in os.get_exec_path() for x in Path(folder).glob(f"{name}-[0-9]*")
    )
    for path in filter(None, map(shutil.which, [name, *sorted(set(numbered), reverse=True)])):
        if version := re.search(r"version (\d+)\.", _says(path, "--version")):
            found.setdefault(version[1], path)
    return found


@cache
def find_compiler(compilation: Compilation) -> Compiler | None:
    """None for the driver's own, or if there is none. A clang with a translator of its version
    comes before one with a back end, and `clang` before `clang-15`."""
    if compilation.program:
        is_there = shutil.which(words_of(compilation.program)[0])
        return OwnCompiler(compilation.program, compilation.mode) if is_there else None
    if compilation.mode != SPIR_V:
        return None
    clangs, translators = _installed("clang"), _installed("llvm-spirv")
    for version, path in clangs.items():
        if version in translators and int(version) >= OLDEST_CLANG:
            return Clang(path, version, translators[version])
    for version, path in clangs.items():
        if int(version) >= OLDEST_BACK_END and "spirv64" in _says(path, "--print-targets"):
            return Clang(path, version)
    return None
