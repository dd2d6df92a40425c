"""`eval`'s flags, made from the axes, and the sweep that they spell."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Option

from ibex_dse.domain.axes import AXES
from ibex_dse.domain.axis import Axis, Part
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import either, resolve
from ibex_dse.domain.requests import WorkloadRequest
from ibex_dse.domain.text import decode_text
from ibex_dse.domain.values import spell
from ibex_dse.domain.workload import BYTE_INPUTS, CIPHER_INPUTS

Command = TypeVar("Command", bound=Callable[..., None])

_PANELS: dict[Part, str] = {
    "core": "Core",
    "firmware": "Firmware",
    "workload": "Workload",
    "technology": "Technology",
    "layout": "Layout, with --measure layout",
}
_ASSIGNED = ("parameters", "options")
_HEX = (*CIPHER_INPUTS, "expected")
_INPUT = "--input"
_WORKLOAD_KEYS = {
    name: field.description for name, field in WorkloadRequest.model_fields.items() if field.description
}


def with_axis_flags(command: Command) -> Command:
    """Gives a command that takes `**flags` an option for each axis and each key of a workload."""
    own = [each for each in inspect.signature(command).parameters.values() if each.kind == each.KEYWORD_ONLY]
    made = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _options()
    ]
    command.__signature__ = inspect.Signature([*made, *own])  # type: ignore[attr-defined]
    return command


def sweep_from(flags: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in flags.items() if value is not None}
    sweep = {axis.key: _value(axis, given[name]) for name, axis in AXES.items() if name in given}
    stated = {
        name: _hex(f"--{name}", given[name]) if name in _HEX else _split(given[name])
        for name in _WORKLOAD_KEYS
        if name in given
    }
    for name, text in _named_inputs(given.get("input", ())):
        if name in stated:
            raise InputError(f"{name} is given twice", _INPUT)
        stated[name] = _hex(_INPUT, text)
    return sweep | {"workload": [{"preset": preset, **stated} for preset in sweep.get("workload", [None])]}


def flag_behind(field: str | None, flags: Mapping[str, Any]) -> str | None:
    """The flag that set a field of the study, such as `sweep.0.workload.key_bytes`."""
    names = [part for part in (field or "").split(".") if part and part != "sweep" and not part.isdigit()]
    if not names:
        return None
    name = names[-1] if names[0] == "workload" else names[0]
    if name.removesuffix("_bytes") in dict(_named_inputs(flags.get("input") or ())):
        return _INPUT
    if name.removesuffix("_bytes") in _HEX and flags.get(name.removesuffix("_bytes")) is not None:
        name = name.removesuffix("_bytes")
    return next((axis.flags[0] for axis in AXES.values() if axis.key == name), "--" + name.replace("_", "-"))


def _options() -> Iterator[tuple[str, Any]]:
    for name, axis in AXES.items():
        yield name, _axis_option(axis)
        if name == "workload":
            yield from ((key, _workload_option(key, text)) for key, text in _WORKLOAD_KEYS.items())
            yield "input", _input_option()


def _axis_option(axis: Axis) -> Any:
    text, names = axis.help, axis.flags
    taken: Any = str | None
    if axis.kind == "choice":
        text += f": {either(spell(choice.value) for choice in axis.form().choices)}"
    if axis.name != "algorithm":
        text += f". Default: {axis.default_in_words()}"
    metavar = {"integer": "N", "number": "NUMBER"}.get(axis.kind)
    if axis.kind == "switch":
        names, taken = [f"{flag}/{flag.replace('--', '--no-', 1)}" for flag in names], bool | None
    elif axis.name in _ASSIGNED:
        metavar, taken = "NAME=VALUE", list[str] | None
    elif axis.name == "extensions":
        taken = list[str] | None
    panel = _PANELS[axis.part]
    return Annotated[
        taken, Option(*names, help=f"{text}.", metavar=metavar, rich_help_panel=panel, show_default=False)
    ]


def _workload_option(key: str, text: str) -> Any:
    if key in _HEX:
        text, metavar = f"{text}, or @FILE for a file of hex", "HEX"
    else:
        metavar = "TEXT" if key == "fill" else "N"
    return Annotated[
        str | None, Option(help=f"{text}.", metavar=metavar, rich_help_panel=_PANELS["workload"])
    ]


def _input_option() -> Any:
    text = "An input by its name, such as public_key=HEX or ciphertext=@FILE. Repeat it for several."
    return Annotated[
        list[str] | None, Option(_INPUT, help=text, metavar="NAME=HEX", rich_help_panel=_PANELS["workload"])
    ]


def _named_inputs(items: Iterable[str]) -> Iterator[tuple[str, str]]:
    for item in items:
        name, equals, text = item.partition("=")
        if not equals:
            raise InputError(f"expected NAME=HEX, not {item[:40]!r}", _INPUT)
        yield resolve(name.strip(), BYTE_INPUTS, "input", _INPUT), text


def _value(axis: Axis, given: Any) -> Any:
    if axis.name == "extensions":
        return [",".join(given)]
    if axis.name in _ASSIGNED:
        return _assignments(given, axis.flags[0])
    if axis.name == "memory_energy":
        return _memory_energy(given)
    return _split(given) if axis.sweeps and isinstance(given, str) else given


def _split(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def _assignments(items: list[str], flag: str) -> dict[str, list[str]]:
    """`A=1,2` sweeps A, and `A=1,B=2` sets both."""
    values: dict[str, list[str]] = {}
    for item in (part for each in items for part in re.split(r",(?=[^,=]+=)", each)):
        name, equals, value = item.partition("=")
        if not equals:
            raise InputError(f"expected NAME=VALUE, not {item!r}", flag)
        values.setdefault(name.strip(), []).extend(_split(value))
    return values


def _hex(flag: str, text: str) -> str:
    if not text.startswith("@"):
        return text
    try:
        return decode_text(Path(text[1:]).expanduser().read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {text[1:]}: {error.strerror}", flag) from None


def _memory_energy(text: str) -> Any:
    if figures := re.fullmatch(r"\s*([\d.eE+-]+)\s*,\s*([\d.eE+-]+)\s*", text):
        return {"read_fj_per_bit": figures[1], "write_fj_per_bit": figures[2]}
    return _split(text)
