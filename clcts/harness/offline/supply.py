"""Gets the module or the binary of a source, from the cache or from a compiler."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from clcts.harness.cases.settings import BINARY, ONLINE, SPIR_V, Compilation
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.outcomes import NotCompiled

from .cache import DRIVER, DUMPED, Cache
from .compilers import Job, find_compiler
from .fitness import objection_to
from .tools import Tools, words_of

LARGEST_OUTPUT = 2**28
_PLAINEST = "kernel void plain(global int *out) { *out = 1; }\n"
_TO_INSTALL = """--compilation-mode spir-v needs an OpenCL C compiler. Install clang with llvm-spirv
of the same version (on Debian 12: apt install clang-15 llvm-spirv-15 spirv-tools), or clang 20 or
later. Or name your own with --compilation-program, or a filled --compilation-cache-path."""


class Supply:
    """For one device. `offered` names the capabilities and extensions of SPIR-V that it takes.

    The driver's own compiler is under test, so what that has built is read again only with
    `force-read`, or on a device that has no compiler.
    """

    def __init__(
        self, compilation: Compilation, device: DeviceInfo, offered: Collection[str] = ()
    ) -> None:
        self._how, self._device, self._offered = compilation, device, offered
        self._cache = Cache(compilation, device)
        self._compiler = find_compiler(compilation)
        uses_driver = (
            compilation.mode == BINARY and not compilation.program and device.has("compiler")
        )
        own = self._compiler.identity if self._compiler else DRIVER if uses_driver else ""
        self.only_dumps = compilation.cache_mode == "dump-cl-files"
        self.only_reads = not self.only_dumps and (
            compilation.cache_mode == "force-read" or not own
        )
        self.by_driver = uses_driver and not (self.only_reads or self.only_dumps)
        self._folder = DUMPED if self.only_dumps else own
        if self.only_reads:
            filled = self._cache.compilers() if compilation.cache else []
            # A compiler that is named stands for itself, unless it was left on another machine.
            is_left = not own and compilation.cache_mode == "force-read"
            others = filled if is_left or not compilation.program else []
            self._folder = own if own in filled else next(iter(others), "")
        self.validates = bool(compilation.validator) and bool(
            shutil.which(words_of(compilation.validator)[0])
        )

    def problem(self, tools: Tools) -> str:
        """Why no kernel could be had; empty if the plainest can."""
        how = self._how
        if self.only_reads and not self._folder:
            if how.cache_mode == "force-read":
                return f"the cache in {how.cache} has nothing for this device in mode {how.mode}"
            if how.program:
                return f"--compilation-program: there is no program {how.program}"
            if how.mode == SPIR_V:
                return _TO_INSTALL.replace("\n", " ")
            return (
                "the device has no compiler, so --compilation-mode binary needs"
                " --compilation-program, or a filled --compilation-cache-path"
            )
        if self._compiler and not (self.only_reads or self.only_dumps):
            try:
                self._compiled(_PLAINEST, "", tools, fits=False)
            except NotCompiled as failure:
                return f"even for the plainest kernel, {failure}\n{failure.log}".strip()
        return ""

    def dump(self, text: str, options: str) -> None:
        """A source that compiles online may later be wanted in either mode."""
        for mode in [SPIR_V, BINARY] if self._how.mode == ONLINE else [self._how.mode]:
            cache = Cache(Compilation(mode, cache=self._how.cache), self._device)
            cache.keep(cache.stem(DUMPED, text, options), text, options)

    def code(self, text: str, options: str, tools: Tools, build: Callable[[], bytes]) -> bytes:
        """`build` has the driver make a binary."""
        if self.only_dumps:
            self.dump(text, options)
            raise NotCompiled("its source was only dumped", is_final=True)
        stem = self._cache.stem(self._folder, text, options)
        kept, log = stem.with_suffix(self._cache.ending), stem.with_suffix(".log")
        reads = self._how.cache and self._how.cache_mode != "overwrite" and not self.by_driver
        if self.only_reads and kept.is_file():
            return self._checked(kept, tools)
        if reads and kept.is_file():
            with suppress(NotCompiled):  # it is damaged, and is made again
                return self._checked(kept, tools)
        if self.only_reads:
            why = log.read_text(errors="replace") if log.is_file() else "the cache lacks its kernel"
            raise NotCompiled(why.partition("\n")[0], why)
        try:
            code = build() if self.by_driver else self._compiled(text, options, tools)
        except NotCompiled as failure:
            if self._how.cache:
                with suppress(OSError):
                    kept.unlink()
                self._cache.keep(stem, text, options, log=f"{failure}\n{failure.log}".encode())
            raise
        if self._how.cache:
            self._cache.keep(stem, text, options, **{self._cache.ending[1:]: code})
        return code

    def _compiled(self, text: str, options: str, tools: Tools, fits: bool = True) -> bytes:
        assert self._compiler
        with tempfile.TemporaryDirectory(prefix="clcts-", ignore_cleanup_errors=True) as folder:
            source, device = Path(folder, "kernel.cl"), Path(folder, "device.txt")
            source.write_bytes(text.encode())
            device.write_bytes(self._cache.description.encode())
            output = source.with_suffix(self._cache.ending)
            extensions = frozenset(name for name in self._offered if name.startswith("SPV_"))
            self._compiler.compile(
                Job(source, options, output, self._device, device, extensions), tools
            )
            return self._checked(output, tools, fits)

    def _checked(self, path: Path, tools: Tools, fits: bool = True) -> bytes:
        if not 0 < (path.stat().st_size if path.is_file() else 0) <= LARGEST_OUTPUT:
            raise NotCompiled(f"the compiler wrote nothing, or over {LARGEST_OUTPUT >> 20} MiB")
        code = path.read_bytes()
        if self._how.mode == SPIR_V:
            if fits and (objection := objection_to(code, self._device, self._offered)):
                raise NotCompiled(f"the compiler's module is unfit: {objection}")
            if self.validates:
                tools.run("validator", [*words_of(self._how.validator), path])
        return code
