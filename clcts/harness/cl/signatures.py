"""The facts of the Khronos registry, in the form in which calls need them."""

from __future__ import annotations

from collections.abc import Sized
from dataclasses import dataclass
from functools import cache

from . import facts


@dataclass(frozen=True)
class Signature:
    """`parameters` has each one's C type by its name. `errcode_ret` is left out."""

    name: str
    provider: str
    result: str
    parameters: dict[str, str]
    has_error_code: bool

    @property
    def is_core(self) -> bool:
        return self.provider.startswith("opencl_")


def revised_in(name: str) -> str:
    """The feature from which a call has the registry's parameters; empty if it always had."""
    if name == "clUpdateMutableCommandsKHR":
        return "cl_khr_command_buffer_mutable_dispatch@0.9.2"
    had_none = name.startswith("clCommand") and "NDRange" not in name
    return "cl_khr_command_buffer@0.9.5" if had_none else ""


def signature_for(name: str, arguments: Sized) -> Signature:
    """The form of a call that has these arguments."""
    newest = signature(name)
    is_old = revised_in(name) and len(arguments) != len(newest.parameters)
    return signature(name, is_old=True) if is_old else newest


@cache
def signature(name: str, is_old: bool = False) -> Signature:
    """With `is_old`, as it was before `revised_in`."""
    if name not in facts.COMMANDS:
        raise ValueError(f"{name} is not an OpenCL command")
    provider, result, listed = facts.COMMANDS[name]
    pairs = (parameter.rpartition(" ") for parameter in filter(None, listed.split(", ")))
    parameters = {parameter: c_type for c_type, _, parameter in pairs}
    has_error_code = parameters.pop("errcode_ret", None) is not None
    if is_old and parameters.pop("properties", None) is None:
        parameters = {"command_buffer": "cl_command_buffer_khr", "mutable_config": "const void*"}
    return Signature(name, provider, result, parameters, has_error_code)


@cache
def _providers() -> dict[str, str]:
    return {name: source for source, names in facts.CONSTANTS.items() for name in names.split()}


def provider_of(constant: str) -> str:
    """A feature such as `opencl_2_0` or an extension's name; empty for an unknown constant."""
    return _providers().get(constant, "")


def plain_type(c_type: str) -> str:
    """Such as `uint32_t` for `cl_bool`, and `void *` for any pointer or handle."""
    return "void *" if c_type.endswith("*") else facts.TYPES.get(c_type, c_type)
