"""The command that runs one case again."""

from __future__ import annotations

import shlex

from clcts.records import DEVICE_VARIABLES, CaseResult, DeviceRecord, Request, clean


def rerun_command(request: Request, device: DeviceRecord | None, case: CaseResult) -> str:
    variables = {} if request.cluster else request.environment
    words = ["clcts", "run", "--seed", str(case.seed)]
    options = {
        "--cluster": request.cluster,
        "--device": device and device.spec,
        "--icd": request.icd,
        "--loader": request.loader,
        "--fail-on-output": request.fail_on_output,
        "--elements": request.elements != Request.elements and request.elements,
        "--timeout": request.timeout != Request.timeout and f"{request.timeout:g}",
    }
    steps = request.steps if case.steps is None else case.steps
    if steps is not None:
        options["--steps"] = ",".join(map(str, steps)) or "none"
    for option, value in options.items():
        words += [option, str(value)] if value else []
    words += ["--exhaustive"] if request.exhaustive and steps else []
    words += ["--quick"] if request.quick else []
    words += ["--large"] if request.large else []
    words += [word for feature in request.require for word in ("--require", feature)]
    prefix = [f"{k}={shlex.quote(v)}" for k, v in variables.items() if k not in DEVICE_VARIABLES]
    return clean(" ".join([*prefix, shlex.join([*words, case.id])]), one_line=True)
