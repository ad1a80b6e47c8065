"""The command that runs one case again."""

from __future__ import annotations

from clcts import system
from clcts.records import (
    DEVICE_VARIABLES,
    EXIT_ID,
    CaseResult,
    DeviceRecord,
    Request,
    Status,
    clean,
    suite_of,
)

# For an exit that no one case explains, so many of its worker's last tests run again.
SERVED_TESTS = 20


def before_exit(case: CaseResult) -> list[str]:
    """What is to run, for a worker's exit to go wrong again."""
    return [case.after] if case.recurs or len(case.served) < 2 else case.served[-SERVED_TESTS:]


def rerun_command(request: Request, device: DeviceRecord | None, case: CaseResult) -> str:
    variables = {} if request.cluster else request.environment
    words = ["clcts", "run", "--seed", str(case.seed)]
    has_timeout = request.timeout_is_given or request.timeout != Request.timeout
    options = {
        "--cluster": request.cluster,
        "--target": request.target,
        "--device": device and device.spec,
        "--icd": request.icd,
        "--loader": request.loader,
        "--fail-on-output": request.fail_on_output,
        "--elements": request.elements != Request.elements and request.elements,
        "--timeout": has_timeout and f"{request.timeout:g}",
        "--avoid": ",".join(case.avoided),
        **request.modes,
        "--compilation-program": request.compilation_program,
        "--spirv-validator": request.spirv_validator,
    }
    if "--compilation-mode" in request.modes:
        is_read = request.compilation_cache_mode == "force-read"
        options["--compilation-cache-path"] = request.compilation_cache_path
        options["--compilation-cache-mode"] = is_read and request.compilation_cache_mode
        words += ["--disable-spirv-validation"] if request.disable_spirv_validation else []
    steps = request.steps if case.steps is None else case.steps
    if steps is not None:
        options["--steps"] = ",".join(map(str, steps)) or "none"
    for option, value in options.items():
        words += [option, str(value)] if value else []
    words += ["--exhaustive"] if request.exhaustive and steps else []
    words += ["--quick"] if request.quick else []
    words += ["--large"] if request.large else []
    words += [word for feature in request.require for word in ("--require", feature)]
    if case.status in (Status.PASS, Status.SKIP):  # only what was expected makes it red
        words += request.expectations.options
    names = before_exit(case) if case.id == EXIT_ID else [case.id]
    names = [request.files.get(suite_of(x), suite_of(x)) + x[len(suite_of(x)) :] for x in names]
    words += ["-j", "1", *names] if len(names) > 1 else names
    variables = {k: v for k, v in variables.items() if k not in DEVICE_VARIABLES}
    return clean(system.command_line(words, variables), one_line=True)
