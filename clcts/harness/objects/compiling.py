"""How a `Source` becomes a program, in each mode of compilation."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from clcts.harness.cases.settings import BINARY, ONLINE, SPIR_V, Settings
from clcts.harness.cl.api import Api
from clcts.harness.cl.arguments import Code, Handles, sizes
from clcts.harness.cl.describe import Answers, Found
from clcts.harness.cl.enums import Error
from clcts.harness.cl.outcomes import DriverError, NotCompiled
from clcts.harness.values.elements import integer
from clcts.harness.values.spirv.assembly import SPIRV, Assembler
from clcts.harness.values.spirv.environment import required_of
from clcts.harness.values.spirv.grammar import CAPABILITIES

from .builder import Builder
from .ownership import Owner
from .program import Program, Source, pragmas, with_language

if TYPE_CHECKING:
    from clcts.harness.offline.supply import Supply

    from .context import Context

# A compiler gets so many times --timeout, as it does the work of many cases.
PATIENCE = 4


def _assembled(context: Context, owner: Owner, source: Source) -> Program:
    assembler = Assembler(source.text, context.info, source.needs)
    code = Code(assembler.words().tobytes(), source.text)
    program = context.program_from_il(code, built=False, owner=owner)
    for number, values in assembler.given.items():
        for size, bits in values:
            value = integer(size, signed=False)(bits)
            context.api.call("clSetProgramSpecializationConstant", program, number, size, value)
    return program


class Compiling:
    """`devices` are all of the driver's, and `library` is the driver."""

    def __init__(self, api: Api, devices: Sequence[Found], chosen: int, library: str) -> None:
        self._api, self._devices, self._chosen = api, devices, chosen
        self._builder = Builder(api, library)
        self._supplies: dict[int, Supply] = {}

    def release(self) -> None:
        self._builder.release()

    def built(self, context: Context, owner: Owner, source: Source) -> Program:
        context.info.need(source.needs)
        if source.language == SPIRV:
            program, options = _assembled(context, owner, source), source.options
        else:
            settings = context.session.settings
            options = with_language(source.options, source.language, context.info)
            make = {ONLINE: self._online, BINARY: self._binary, SPIR_V: self._module}
            text = pragmas(source.needs) + source.text
            program = make[settings.compilation.mode](context, owner, text, options, settings)
        program.text = source.text
        program.build(context.devices, options)
        return program

    def _online(
        self, context: Context, owner: Owner, text: str, options: str, settings: Settings
    ) -> Program:
        if settings.compilation.cache_mode == "dump-cl-files":
            self._supply(self._chosen, settings).dump(text, options)
        return context.program_from_source(owner, [text])

    def _module(
        self, context: Context, owner: Owner, text: str, options: str, settings: Settings
    ) -> Program:
        context.info.need(["spirv", "compiler"])
        code = Code(self._code(self._chosen, text, options, settings), text)
        return context.program_from_il(code, built=False, owner=owner)

    def _binary(
        self, context: Context, owner: Owner, text: str, options: str, settings: Settings
    ) -> Program:
        """A sub-device takes the binary of the device under test."""
        is_recorded = self._api.trace.is_on and len(context.devices) == 1
        if is_recorded and self._supply(self._chosen, settings).by_driver:
            # A C program builds it too, so that it shows when the compiler is fixed.
            (first := context.program_from_source(owner, [text])).build(context.devices, options)
            return context.program_from_binary(first.binary(), owner=owner)
        roots = {found.handle: index for index, found in enumerate(self._devices)}
        indices = [roots.get(int(device), self._chosen) for device in context.devices]
        codes = {x: Code(self._code(x, text, options, settings), text) for x in set(indices)}
        listed = [codes[index] for index in indices]
        lists = Handles(context.devices), sizes(*map(len, listed)), Handles(listed)
        program = Program(owner, context.state)
        try:
            program.create("clCreateProgramWithBinary", context, len(listed), *lists, None)
        except DriverError as error:
            if error.code != Error.INVALID_BINARY or self._supply(self._chosen, settings).by_driver:
                raise
            why = "the driver refuses a binary that it did not build in this run"
            raise NotCompiled(why) from None
        return program

    def _code(self, index: int, text: str, options: str, settings: Settings) -> bytes:
        from clcts.harness.offline.tools import Tools

        tools = Tools(settings.timeout * PATIENCE, self._api.watchdog.beat)
        build = partial(self._builder.binary, index, text, options)
        code = self._supply(index, settings).code(text, options, tools, build)
        self._api.watchdog.beat()
        return code

    def _supply(self, index: int, settings: Settings) -> Supply:
        from clcts.harness.offline.supply import Supply

        if index not in self._supplies:
            found, how = self._devices[index], settings.compilation
            offered = self._offered(found) if how.mode == SPIR_V else set()
            self._supplies[index] = Supply(how, found.info, offered)
        return self._supplies[index]

    def _offered(self, found: Found) -> set[str]:
        """What the device must take of SPIR-V, and what it says that it does."""
        ask = Answers(self._api, found.handle, "DEVICE")
        names = required_of(
            found.info, lambda query: ask.number(query.name.removeprefix("DEVICE_"))
        )
        if found.info.has("cl_khr_spirv_queries") or found.info.has("opencl_3_1"):
            listed = [
                CAPABILITIES[x]
                for (x,) in ask.items("SPIRV_CAPABILITIES", "I")
                if x in CAPABILITIES
            ]
            names |= {name for name, _, _ in listed}
            pointers = (x for (x,) in ask.items("SPIRV_EXTENSIONS", "P") if x)
            names |= {ctypes.string_at(x).decode(errors="replace") for x in pointers}
        floats = (row for row in CAPABILITIES.values() if row[0].startswith("AtomicFloat"))
        return names | {
            x for name, _, extensions in floats if name in names for x in extensions.split()
        }
