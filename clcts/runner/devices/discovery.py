"""Lists devices, asking each driver in a process of its own, and chooses one."""

from __future__ import annotations

import hashlib
import os
import re
import sysconfig
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from clcts.errors import JobProblem, UsageProblem
from clcts.harness import DeviceInfo
from clcts.records import DEVICE_KINDS, DEVICE_VARIABLES, DeviceRecord, Request, clean
from clcts.runner.worker.client import Worker

from .drivers import Driver, find_drivers, with_variables
from .exercised import untested

NO_DRIVER = """\
no OpenCL device was found. Install your GPU's OpenCL driver, or one for the CPU:
  pip install ".[intel]"         in a clone of clcts: Intel's runtime, x86-64, with pipes
  pip install ".[pocl]"          PoCL, x86-64 Linux, without pipes
  apt install pocl-opencl-icd    PoCL from Debian or Ubuntu
or name a driver's library with --icd."""


@dataclass
class Device:
    """`index` is its place among its driver's devices."""

    spec: str
    driver: Driver
    library: str
    platform: int
    index: int
    info: DeviceInfo

    def record(self, require: Sequence[str] = (), *, hashed: bool = False) -> DeviceRecord:
        info = self.info
        texts = {
            "name": info.name,
            "vendor": info.vendor,
            "platform": info.platform,
            "version": info.version,
            "c_version": info.c_version,
            "driver_version": info.driver_version,
            "library": self.library,
        }
        return DeviceRecord(
            spec=self.spec,
            **{field: clean(text, one_line=True) for field, text in texts.items()},
            library_sha256=_sha256(self.library) if hashed else "",
            unmet=[reason for feature in require if (reason := info.lacks([feature]))],
            may_pass=[],
            untested=[clean(name, one_line=True) for name in untested(info.features)],
            host=sysconfig.get_config_var("MULTIARCH") or sysconfig.get_platform(),
        )


def _sha256(path: str) -> str:
    digest = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            while chunk := file.read(1 << 20):
                digest.update(chunk)
    except OSError:
        return ""
    return digest.hexdigest()


@dataclass
class Discovery:
    """`platforms` has each platform's driver and devices. `problems` says why a driver did not
    load. `workers` are the processes that listed the devices, which can go on to run tests."""

    platforms: list[tuple[Driver, list[Device]]] = field(default_factory=list)
    problems: dict[Driver, str] = field(default_factory=dict)
    workers: dict[Driver, Worker] = field(default_factory=dict)

    @property
    def devices(self) -> list[Device]:
        return [device for _, devices in self.platforms for device in devices]

    def keep_only(self, device: Device | None) -> Worker | None:
        """Ends the workers but the one that has this device."""
        kept = self.workers.pop(device.driver, None) if device else None
        while self.workers:
            self.workers.popitem()[1].kill()
        return kept

    def problem_lines(self) -> list[str]:
        return [
            clean(f"{driver.library} ({driver.origin}) did not load: {why}".strip(), one_line=True)
            for driver, why in self.problems.items()
        ]

    def refusal(self, message: str) -> JobProblem:
        records = [device.record() for device in self.devices]
        lines = [f"  {record.spec}  {record.identity}" for record in records]
        if lines:
            lines.insert(0, f"{message}. The devices are:")
        elif not any(driver.origin.startswith("--") for driver in self.problems):
            lines = [NO_DRIVER]
        empty = [driver.library for driver, devices in self.platforms if not devices]
        lines += [clean(f"{name} loads, but has no device", one_line=True) for name in empty]
        return JobProblem("\n".join([*lines, *self.problem_lines()]))


def discover(
    icd: str | None,
    loader: str | None,
    environment: Mapping[str, str],
    timeout: float,
    stop: threading.Event,
) -> Discovery:
    if loader:
        # A loader that is given no driver has no platform. A library that has one is a driver.
        itself = Driver("", f"--loader {loader}", loader=loader)
        found = _listed([itself], environment, timeout, stop)
        if found.platforms and icd:
            found.keep_only(None)
            raise UsageProblem(f"--loader {loader} is a driver itself, so it cannot load --icd")
        if found.platforms or found.problems:
            return found
        found.keep_only(None)
    drivers = {
        d.library or d.origin: replace(d, loader=loader or "")
        for d in find_drivers(icd, environment)
    }
    return _listed(drivers.values(), environment, timeout, stop)


def _listed(
    drivers: Iterable[Driver], environment: Mapping[str, str], timeout: float, stop: threading.Event
) -> Discovery:
    found = Discovery()
    for driver in drivers:
        if driver.problem:
            found.problems[driver] = driver.problem
        else:
            found.workers[driver] = Worker(environment, timeout, stop).load(driver.load)
    libraries = set()
    for driver, worker in found.workers.items():
        listing = worker.listing()
        if listing.problem:
            said = worker.output().strip().rpartition("\n")[2][:200]
            found.problems[driver] = listing.problem + (f" (it printed: {said})" if said else "")
        elif listing.library not in libraries:
            libraries.add(listing.library)
            devices = [
                Device("", driver, listing.library, listed.platform, index, listed.info)
                for index, listed in enumerate(listing.devices)
            ]
            for platform in range(listing.platforms):
                found.platforms.append((driver, [d for d in devices if d.platform == platform]))
    for kind in DEVICE_KINDS:
        for number, device in enumerate(d for d in found.devices if d.info.kind == kind):
            device.spec = f"{kind}:{number}"
    return found


@dataclass
class Inventory:
    """What `clcts devices` shows. `refusal` is what it says if there is no device."""

    devices: list[Device]
    problems: list[str]
    refusal: str


def inventory(request: Request) -> Inventory:
    environment = with_variables(request.environment)
    found = discover(request.icd, request.loader, environment, request.timeout, threading.Event())
    found.keep_only(None)
    return Inventory(found.devices, found.problem_lines(), str(found.refusal("")))


def choose(found: Discovery, spec: str | None, environment: Mapping[str, str]) -> Device:
    if spec is not None:
        return _by_spec(found, spec)
    if any(environment.get(name) for name in DEVICE_VARIABLES):
        device = _as_upstream(found, environment)
    elif found.devices:
        device = min(
            found.devices, key=lambda d: (DEVICE_KINDS.index(d.info.kind), not d.info.has("pipes"))
        )
    else:
        raise found.refusal("")
    if device.driver.from_pip and any(not driver.from_pip for driver in found.problems):
        raise found.refusal(
            "a registered driver did not load, and one from pip must not stand in for it;"
            " choose with --device"
        )
    return device


def _by_spec(found: Discovery, spec: str) -> Device:
    """A driver's name counts before a device's: PoCL on an Intel processor is not `intel`."""
    text, devices = spec.strip().lower(), found.devices
    if numbered := re.fullmatch(rf"({'|'.join(DEVICE_KINDS)})(?::0*(\d+))?", text):
        matches = [d for d in devices if d.info.kind == numbered[1]]
        matches = [d for d in matches if numbered[2] in (None, d.spec.partition(":")[2])]
    else:
        matches = [
            d
            for d in devices
            if text in f"{d.info.platform}\n{os.path.basename(d.library)}".lower()
        ] or [d for d in devices if text in f"{d.info.name}\n{d.info.vendor}".lower()]
    if len(matches) != 1:
        problem = "several devices match" if matches else "no device matches"
        raise found.refusal(f"{problem} --device '{clean(spec, one_line=True)}'")
    return matches[0]


def _index(environment: Mapping[str, str], name: str) -> int:
    text = environment.get(name, "").strip() or "0"
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise UsageProblem(f"{name} must be a whole number, not '{clean(text)}'")
    return int(text)


def _as_upstream(found: Discovery, environment: Mapping[str, str]) -> Device:
    given = environment.get("CL_DEVICE_TYPE") or "default"
    kind = given.strip().lower().removeprefix("cl_device_type_")
    if kind not in (*DEVICE_KINDS, "default", "all"):
        known = ", ".join((*DEVICE_KINDS, "default", "all"))
        raise UsageProblem(f"CL_DEVICE_TYPE is '{clean(given)}', which is none of {known}")
    platform, index = (_index(environment, name) for name in DEVICE_VARIABLES[1:])

    # The order in which ocl-icd gives platforms to upstream's binaries.
    platforms = [p for p in found.platforms if not p[0].from_pip] or list(found.platforms)
    platforms.sort(key=lambda p: p[0].order)
    if environment.get("OCL_ICD_PLATFORM_SORT") != "none":
        platforms.sort(
            key=lambda p: (
                [-sum(d.info.kind == k for d in p[1]) for k in ("gpu", "cpu")] + [-len(p[1])]
            )
        )
    devices = platforms[platform][1] if platform < len(platforms) else []
    if kind == "default":
        devices = [device for device in devices if device.info.is_default]
    elif kind != "all":
        devices = [device for device in devices if device.info.kind == kind]
    if index >= len(devices):
        raise found.refusal(f"platform {platform} has no device {index} of type {kind}")
    return devices[index]
