"""Runs cases in the process that has the driver loaded."""

from __future__ import annotations

import math
import os
import pkgutil
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

from clcts import system
from clcts.harness.cases.matrix import needs_of
from clcts.harness.cases.settings import ONLINE
from clcts.harness.cases.suite import Test
from clcts.harness.cl.api import Api
from clcts.harness.cl.describe import list_devices
from clcts.harness.cl.device import OFFLINE
from clcts.harness.cl.layers import LayerProblem, Layers
from clcts.harness.cl.loader import Loader, only_driver
from clcts.harness.cl.outcomes import Failure, NotCompiled, Overdue, Skip
from clcts.harness.cl.watchdog import CASE, GROUP, LOGGED, Watchdog
from clcts.harness.fixture import Fixture
from clcts.harness.objects.session import Session
from clcts.records import CaseResult, Cause, Pictures, Status, WorstError, from_ranges, worst_of
from clcts.runner.plan.catalog import load_suite

from .kernel_log import KernelLog
from .protocol import Batch, Done, Ended, ListedDevice, Listing, Load, Message, Recording, Steps
from .symptoms import at_fault, symptom_of


class Executor:
    """`send` gets a message for each case that does not pass."""

    def __init__(self, send: Callable[[Message], None], watchdog: Watchdog) -> None:
        system.keep_freed_memory()
        system.poison_freed_memory(True)
        self._send = send
        self._watchdog = watchdog
        self._session: Session | None = None
        self._worst: list[WorstError] = []
        self._log: KernelLog | None = None

    def load(self, load: Load) -> Listing:
        self._library = load.library
        try:
            layers = Layers()
            with only_driver(load.library):
                self._api = Api(Loader(load.loader, load.library), self._watchdog)
                self._devices, platforms = list_devices(self._api)
            path = system.library_path(load.library or self._api.loader.path)
            if platforms:  # without one, a loader need not start its layers
                layers.check()
        except Exception as error:
            return Listing(problem=str(error), ends_run=isinstance(error, LayerProblem))
        if load.library and not platforms:
            return Listing(problem="the library loads, but offers no OpenCL platform")
        return Listing(
            path, platforms, [ListedDevice(d.platform_index, d.info) for d in self._devices]
        )

    def run(self, batch: Batch) -> Done:
        if self._guarded(0, lambda: load_suite(batch.location).tests[batch.test]):
            return Done(1)
        suite = load_suite(batch.location)
        test = suite.tests[batch.test]
        if batch.recording:
            self._record(batch.recording, batch.device)
        elif batch.examine:
            from .examiner import Examiner

            self._api.trace = Examiner(self._send, batch.examine)
        elif batch.observer:
            self._api.trace = pkgutil.resolve_name(batch.observer)()
        session = self._session = self._session or self._new_session(batch)
        self._api.seconds = self._api.build_seconds = self._api.contexts = 0
        session.settings, session.policy = batch.settings, batch.policy
        system.poison_freed_memory(batch.settings.piece is None)
        session.wanted = suite.wanted(test) if batch.settings.quick else None
        watchdog = self._watchdog
        start, ran, self._worst = perf_counter(), 0, []
        for index, place in enumerate(from_ranges(batch.cases)):
            watchdog.shared[CASE], watchdog.shared[GROUP] = index, 0
            ran += 1
            if batch.reads_log:
                self._log = self._log or KernelLog()
                self._log.new_lines()
                watchdog.shared[LOGGED] = self._log.read
            label = test.matrix.label(place)
            with self._api.trace.case(test.id + label, session.info):
                troubles = self._case(session, test, index, label)
            # The parent must hear at once of a hang, to give up, and of a group, to split it.
            group = watchdog.shared[GROUP]
            calls = [x.symptom.call for x in troubles if x.symptom and x.symptom.kind == "error"]
            if lost := "clFinish" in calls or session.is_lost(after_error=bool(calls)):
                self._session = None  # for --in-process; a worker is replaced
            if lost or any(batch.stop or group or case.is_hang for case in troubles):
                return Done(ran, self._costs(start), group, worst_of(self._worst), lost)
        return Done(ran, self._costs(start), 0, worst_of(self._worst))

    def _new_session(self, batch: Batch) -> Session:
        devices = self._devices
        if batch.settings.compilation.mode != ONLINE:
            infos = (replace(x.info, features=[*x.info.features, OFFLINE]) for x in devices)
            devices = [replace(x, info=info) for x, info in zip(devices, infos, strict=True)]
        return Session(self._api, devices, batch.device, self._library)

    def _record(self, recording: Recording, index: int) -> None:
        from clcts.repro.needs import Noting
        from clcts.repro.recorder import Recorder

        if os.access(system.PUBLIC_FOLDER, os.W_OK):  # the program will name the case's files
            tempfile.tempdir = system.PUBLIC_FOLDER
        recorder = Recorder(Path(recording.path))
        facts: dict[str, Any] = vars(self._devices[index].info) | {"language": recording.language}
        info = Noting(**facts, note=recorder.need)
        self._api.trace, self._devices[index] = recorder, replace(self._devices[index], info=info)

    def _costs(self, start: float) -> dict[str, float]:
        return {
            "building": self._api.build_seconds,
            "driver": self._api.seconds - self._api.build_seconds,
            "python": perf_counter() - start - self._api.seconds,
            "contexts": self._api.contexts,
            "peak_memory": system.peak_memory(),
        }

    def _case(self, session: Session, test: Test, index: int, label: str) -> list[CaseResult]:
        """What went wrong. That is reported before clean-up, which may crash."""
        self._api.commands = []
        avoided = test.avoided(label, session.settings.avoid)
        t = Fixture(
            session, test.id + label, avoided, lambda texts: self._send(Steps(index, texts))
        )

        def body() -> None:
            arguments = test.matrix.arguments(label)
            session.info.need([*test.needs, *needs_of(arguments.values())])
            test.function(t, *test.fixed, **arguments)
            if not t.count:
                raise RuntimeError("the test checked nothing")
            recorded = (call for call in self._api.commands if call.startswith("clCommand"))
            if session.settings.records and not any(recorded):
                raise Skip("it has no command that a command buffer can hold")

        troubles = self._guarded(index, body)
        for name, *figures, inputs in t.measured:
            ulps, limit = (float(f"{x:.6g}") if math.isfinite(x) else None for x in figures)
            self._worst.append(WorstError(name, ulps, limit, label, inputs))
        return troubles + self._guarded(index, lambda: t.close(failed=bool(troubles)))

    def _guarded(self, index: int, action: Callable[[], object]) -> list[CaseResult]:
        try:
            action()
            return []
        except NotCompiled as trouble:
            case = CaseResult("", Status.SKIP, str(trouble), cause=Cause.NOT_COMPILED)
        except Skip as skip:
            case = CaseResult("", Status.SKIP, str(skip) or "the test gave no reason")
            case.cause, case.lacking = Cause.LACKING if skip.lacking else Cause.NONE, skip.lacking
        except Failure as failure:
            case = CaseResult("", Status.FAIL, failure.message, failure.details)
            case.cause = Cause.OVERDUE if isinstance(failure, Overdue) else Cause.NONE
            case.symptom = replace(symptom_of(failure), command=at_fault(self._api.commands))
            case.pictures = failure.pictures and Pictures(*failure.pictures)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            system.end_if_fault(error)
            case = CaseResult("", Status.ERROR, f"{type(error).__name__}: {error}")
            case.details = traceback.format_exc().splitlines()
        if self._log and case.status is not Status.SKIP:
            case.kernel_log = self._log.new_lines()
        self._api.trace.stop()
        self._send(Ended(index, case))
        return [] if case.status is Status.SKIP else [case]

    def close(self) -> Done:
        if self._session:
            self._guarded(0, self._session.close)
        return Done(1)
