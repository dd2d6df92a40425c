"""What the declaration of an axis holds, and what follows from it for a sweep and for a form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, Field

from ibex_dse.domain.lenient import Many, Name, NotBoolean, one_of
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.requests import with_ranges_written_out
from ibex_dse.domain.roles import Layer, Role
from ibex_dse.domain.values import Cell, Frozen, Scalar, spell

Part = Literal["core", "firmware", "workload", "technology", "layout"]
"""Where forms and `--help` show an axis."""

Kind = Literal["choice", "switch", "integer", "number", "text", "own"]

_KINDS: dict[Any, Kind] = {bool: "switch", int: "integer", float: "number", str: "text"}


class AxisChoice(Frozen):
    value: Scalar
    help: str


class AxisForm(Frozen):
    """An axis as `/catalog` gives it: enough to draw its field."""

    name: str
    key: str
    flag: str
    title: str
    help: str
    role: Role
    part: Part
    kind: Kind
    choices: tuple[AxisChoice, ...]
    min: float | None
    max: float | None
    sweeps: bool
    default: Cell
    otherwise: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Axis:
    title: str
    help: str
    role: Role
    part: Part
    default: Any = None
    """For a new sweep that leaves the axis out. With None, something else decides."""
    inherits: Callable[[Any], Any] | None = None
    """Finds that default: in the implementation for a firmware axis, or else in the technology."""
    otherwise: str = ""
    """Such a default, in words."""
    sweeps: bool = True
    """Whether a sweep may list several values."""
    min: float | None = None
    max: float | None = None
    choices: Mapping[Scalar, str] = field(default_factory=dict)
    """A line of help for each value."""
    tidy: Callable[[Any], Any] | None = None
    """Turns one value, as people write it, into its proper form."""
    takes: Any = None
    """The type of the sweep's key, for an axis that has code of its own in planning and in forms."""
    sweep_key: str | None = None
    short_flag: str | None = None
    spellings: tuple[str, ...] = ()
    """Other names for the sweep's key."""
    layer: Layer | None = None
    only_with: Measure | None = None
    phrase: str = "{}"
    phrases: Mapping[str, str] = field(default_factory=dict)
    texts: Mapping[str, str] = field(default_factory=dict)
    none: str = "none"
    """These six are explained in `Input`."""
    usual: str = ""
    """Where there is no `default`, a value that goes without saying."""

    # `declared_in` fills these in from the field that carries the axis.
    name: str = ""
    value_type: Any = None
    absent: Any = None
    """What stored data that lacks the axis means. None if it is always stored, or has no value then."""

    @property
    def key(self) -> str:
        return self.sweep_key or self.name

    @property
    def flags(self) -> list[str]:
        """Of `eval`. The first is the one that we print."""
        full = "--" + self.key.replace("_", "-")
        return [self.short_flag, full] if self.short_flag else [full]

    @property
    def kind(self) -> Kind:
        if self.takes is not None:
            return "own"
        return "choice" if get_origin(self.value_type) is Literal else _KINDS[self.value_type]

    @property
    def usual_text(self) -> str:
        """Empty if every value is worth stating."""
        return spell(self.default) if self.kind != "own" and self.default is not None else self.usual

    def in_sweep(self, value: Any) -> Any:
        """One value as a sweep holds it."""
        return (value,) if self.sweeps and value is not None else value

    def sweep_field(self) -> tuple[Any, Any]:
        """The type and the default of the sweep's key."""
        if self.takes is not None:
            return self.takes, self.default
        accepted: Any = self._one_value()
        if self.sweeps:
            accepted = Many[accepted]
        if self.sweeps and self.kind in ("integer", "number"):
            accepted = Annotated[accepted, BeforeValidator(with_ranges_written_out)]
        if self.default is None:
            accepted = accepted | None
        return accepted, self.in_sweep(self.default)

    def form(self) -> AxisForm:
        values = get_args(self.value_type) if self.kind == "choice" else self.choices
        return AxisForm(
            name=self.name,
            key=self.key,
            flag=self.flags[0],
            title=self.title,
            help=self.help,
            role=self.role,
            part=self.part,
            kind=self.kind,
            choices=tuple(AxisChoice(value=value, help=self.choices.get(value, "")) for value in values),
            min=self.min,
            max=self.max,
            sweeps=self.sweeps,
            default=None if self.kind == "own" else self.default,
            otherwise=self.default_in_words(),
        )

    def default_in_words(self) -> str:
        if self.otherwise:
            return self.otherwise
        if self.kind == "switch":
            return "on" if self.default else "off"
        return str(self.default)

    def _one_value(self) -> Any:
        checks: list[Any] = [Field()]
        if self.kind == "choice":
            checks.append(one_of(get_args(self.value_type), self.title.lower()))
        if self.kind in ("integer", "number"):
            checks += [Field(ge=self.min, le=self.max), NotBoolean]
        if self.tidy:
            checks.append(BeforeValidator(self.tidy))
        value_type = Name if self.kind == "text" else self.value_type
        return Annotated[(value_type, *checks)]


def declared_in(model: type[BaseModel]) -> dict[str, Axis]:
    """The axes that annotate a model's fields. A field's own default is what stored data means without it."""
    return {
        name: replace(
            axis,
            name=name,
            value_type=_without_none(info.annotation),
            absent=None if info.is_required() else info.default,
        )
        for name, info in model.model_fields.items()
        for axis in info.metadata
        if isinstance(axis, Axis)
    }


def _without_none(annotation: Any) -> Any:
    if get_origin(annotation) in (Union, UnionType):
        return next(each for each in get_args(annotation) if each is not NoneType)
    return annotation
