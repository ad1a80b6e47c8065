"""A run's options for offline compilation, and whether they can work."""

from __future__ import annotations

import os
import shutil
from dataclasses import replace
from pathlib import Path

from clcts import system
from clcts.errors import JobProblem, UsageProblem
from clcts.harness import DeviceInfo
from clcts.harness.cases.settings import ONLINE, SPIR_V, Compilation
from clcts.records import Request, clean


def compilation_of(request: Request) -> Compilation:
    validator = request.spirv_validator or Compilation.validator
    return Compilation(
        request.compilation_mode,
        request.compilation_program or "",
        request.compilation_cache_path or "",
        request.compilation_cache_mode,
        "" if request.disable_spirv_validation else validator,
    )


def _with_whole_paths(option: str, command: str | None) -> str | None:
    from clcts.harness.offline.tools import words_of

    try:
        words = words_of(command or "")
    except ValueError as error:
        raise UsageProblem(f"{option}: {error}") from None
    is_file = [
        os.path.isfile(x) and (n > 0 or os.path.dirname(x) or not shutil.which(x))
        for n, x in enumerate(words)
    ]
    words = [os.path.abspath(x) if whole else x for x, whole in zip(words, is_file, strict=True)]
    return system.join_words(words) or None


def with_tool_paths(request: Request) -> Request:
    """Those of the cache, the compiler and the validator then hold in any folder."""
    cache = request.compilation_cache_path
    return replace(
        request,
        compilation_cache_path=cache and os.path.abspath(cache),
        compilation_program=_with_whole_paths("--compilation-program", request.compilation_program),
        spirv_validator=_with_whole_paths("--spirv-validator", request.spirv_validator),
    )


def check_compilation(request: Request, device: DeviceInfo) -> None:
    """Raises if no kernel could reach this device."""
    from clcts.harness.objects.compiling import PATIENCE
    from clcts.harness.offline.supply import Supply
    from clcts.harness.offline.tools import Tools

    how = compilation_of(request)
    if how.cache and how.cache_mode != "force-read":
        _check_folder(Path(how.cache))
    if how.mode == ONLINE:
        return
    if how.mode == SPIR_V and (lacking := device.lacks(["spirv", "compiler"])):
        raise JobProblem(f"--compilation-mode spir-v: {lacking}")
    supply = Supply(how, device)
    if problem := supply.problem(Tools(request.timeout * PATIENCE)):
        raise JobProblem(clean(problem[:2000]))
    wants_validator = request.spirv_validator or not (supply.only_reads or supply.only_dumps)
    if how.mode == SPIR_V and how.validator and wants_validator and not supply.validates:
        raise JobProblem(
            f"there is no validator {how.validator}, so a faulty module would be blamed on the"
            " driver. Install it (on Debian: apt install spirv-tools), name another with"
            " --spirv-validator, or give --disable-spirv-validation."
        )


def _check_folder(folder: Path) -> None:
    from clcts.harness.offline.cache import FORMAT

    try:
        (folder / FORMAT).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise JobProblem(f"--compilation-cache-path {folder}: {error.strerror}") from None
