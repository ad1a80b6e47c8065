"""The other end of a `Builder`."""

from __future__ import annotations

import sys
import traceback
from functools import cache

from clcts import system
from clcts.harness.cases.settings import Settings
from clcts.harness.cl.api import Api
from clcts.harness.cl.describe import Found, list_devices
from clcts.harness.cl.loader import Loader, only_driver
from clcts.harness.cl.outcomes import Failure
from clcts.harness.cl.watchdog import Watchdog

from .session import Session


def serve() -> None:
    loader, library, argument = sys.argv[1:]
    pipe = system.open_pipe(argument)

    @cache
    def load() -> tuple[Api, list[Found]]:
        with only_driver(library):
            api = Api(Loader(loader, library), Watchdog())
            return api, list_devices(api)[0]

    session_of = cache(lambda index: Session(*load(), index))
    while True:
        try:
            index, text, options = pipe.recv()
        except EOFError:
            return
        try:
            session = session_of(index)
            session.settings = Settings(seed=0, elements=1, timeout=0)
            context = session.context()
            (program := context.program(text)).build(context.devices, options)
            binary = program.binary().data
            session.case.unwind()
            pipe.send(binary)
        except Failure as failure:
            pipe.send((type(failure), vars(failure)))
        except Exception:
            pipe.send(traceback.format_exc())
