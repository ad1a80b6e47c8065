"""The other end of a `Builder`."""

from __future__ import annotations

import sys
from functools import cache
from multiprocessing.connection import Connection

from clcts.harness.cl.api import Api
from clcts.harness.cl.describe import list_devices
from clcts.harness.cl.loader import Loader, only_driver
from clcts.harness.cl.outcomes import Failure
from clcts.harness.cl.watchdog import Watchdog

from .session import Session


def serve() -> None:
    descriptor, loader, library = sys.argv[1:]
    pipe = Connection(int(descriptor))
    with only_driver(library):
        api = Api(Loader(loader, is_driver=not library), Watchdog())
        devices, _ = list_devices(api)
    session_of = cache(lambda index: Session(api, devices, index))
    while True:
        try:
            index, text, options = pipe.recv()
        except EOFError:
            return
        session = session_of(index)
        try:
            context = session.context()
            (program := context.program(text)).build(context.devices, options)
            binary = program.binary().data
            session.case.unwind()
            pipe.send(binary)
        except Failure as failure:
            pipe.send((type(failure), vars(failure)))
