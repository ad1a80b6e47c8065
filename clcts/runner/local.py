"""Chooses this machine's device, and how many supervisors it gets."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from clcts import system
from clcts.errors import JobProblem
from clcts.harness import DeviceInfo
from clcts.harness.fixture import COPIES
from clcts.records import Request, suite_of

from .attempts import Attempts
from .devices.discovery import Device, Discovery, choose, discover
from .devices.drivers import checked_library, choosing, loader_variables, with_variables
from .offline import check_compilation, with_tool_paths
from .plan.catalog import Catalog
from .plan.weights import weights
from .reruns import Reruns
from .supervisor import Supervisor
from .worker.client import Worker
from .worker.halt import Halt

# More than a few workers only contend for the device, unless there is much to build: see
# docs/performance.md. A further one needs so much work, and so much of the device's memory.
FEW_JOBS = 6
MOST_JOBS_OFF_CPU = 10
JOB_WEIGHT = 12_000
JOB_DEVICE_MEMORY = 2**30
WORKER_MEMORY = 512 * 2**20
LARGEST_ELEMENT = 128


def job_count(catalog: Catalog, request: Request) -> int:
    """As asked, or by the cores and the work; but never more than the host's memory allows."""
    if request.in_process:
        return 1
    worthwhile = sum(weights(catalog, request).values()) // JOB_WEIGHT
    wanted = request.jobs or min(system.cores(), max(FEW_JOBS, worthwhile))
    each = WORKER_MEMORY + request.elements * LARGEST_ELEMENT * COPIES
    return max(1, min(wanted, len(request.portions()), system.host_memory() // each))


def most_jobs_on(device: Device, request: Request) -> int:
    """A sweep's time goes to its references, so its workers hardly contend."""
    most = max(FEW_JOBS, device.info.global_memory // JOB_DEVICE_MEMORY)
    contends = device.info.kind != "cpu" and not request.exhaustive
    return request.jobs or (min(most, MOST_JOBS_OFF_CPU) if contends else most)


def _check_submission(request: Request, device: DeviceInfo) -> None:
    if "--submit" not in request.modes:
        return
    problem = device.lacks(["cl_khr_command_buffer@0.9.0"])
    if device.recording_flags:
        problem = "its command buffers need queues with properties that the suites' queues lack"
    if problem:
        raise JobProblem(f"--submit {request.submit}: {problem}")


def _usable(device: Device) -> Device:
    if device.info.byte_order != sys.byteorder:
        raise JobProblem(
            f"CL_DEVICE_ENDIAN_LITTLE says that {device.record().name} is"
            f" {device.info.byte_order}-endian, and this host is {sys.byteorder}-endian."
            " clcts can test only a device that has the byte order of its host."
        )
    return device


def with_local_paths(request: Request) -> Request:
    """Its files are looked for on this machine, and named so that they hold in any folder."""
    icd, loader = checked_library("--icd", request.icd), checked_library("--loader", request.loader)
    return replace(with_tool_paths(request), icd=icd, loader=loader)


def as_guest(request: Request) -> tuple[Catalog, Request]:
    """For one from another machine, whose loader variables would name that machine's files."""
    catalog = Catalog(request.files)
    for planned in request.share():
        if not catalog.test(planned.id) and not (planned.absent or planned.broken):
            why = catalog.broken.get(suite_of(planned.id))
            raise JobProblem(why or f"it lacks the test {planned.id}")
    return catalog, replace(request, environment=loader_variables() | choosing(request.environment))


def local_supervisors(
    catalog: Catalog, request: Request, halt: Halt, warn: Callable[[str], None]
) -> tuple[Device, list[Supervisor]]:
    environment = with_variables(request.environment)
    # These start while the devices are listed, and are told of their driver once it is chosen.
    spares = [
        Worker(environment, request.timeout, halt, request.fail_on_output)
        for _ in range(job_count(catalog, request) - 1)
    ]
    found, device = Discovery(), None
    try:
        found = discover(request.icd, request.loader, environment, request.timeout, halt)
        chosen = _usable(choose(found, request.device, environment))
        check_compilation(request, chosen.info)
        _check_submission(request, chosen.info)
        device = chosen
    finally:
        first = found.keep_only(None if request.in_process or request.fail_on_output else device)
        while spares and len(spares) >= (most_jobs_on(device, request) if device else 0):
            spares.pop().kill()
    for line in found.problem_lines():
        warn(line)
    workers = [first, *(spare.load(device.driver.load) for spare in spares)]
    attempts = partial(Attempts, catalog, request, device, halt)
    reruns = Reruns(attempts)
    return device, [Supervisor(attempts(worker), reruns) for worker in workers]
