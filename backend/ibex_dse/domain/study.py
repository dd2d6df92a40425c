"""A study as a user writes it. Lists multiply within a sweep; sweeps add up."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, get_args

from pydantic import Field, StringConstraints, create_model, field_validator

from ibex_dse.domain.axes import AXES, PLAIN_AXES
from ibex_dse.domain.axis import Axis
from ibex_dse.domain.documents import STUDY
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.lenient import MAX_NAME_LENGTH, Many, Name, Request, Storable, listed
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.names import find
from ibex_dse.domain.requests import MAX_POINTS, WorkloadRequest, count_written_out
from ibex_dse.domain.scenario import CallRequest, Scenario
from ibex_dse.domain.search import Search

MAX_SWEEPS = 1_000
MAX_SWEEPS_BYTES = 16 * 2**20
TOO_LONG = f"the study's sweeps would take more than the limit of {MAX_SWEEPS_BYTES // 2**20} MiB"

_TAKE_RANGES = [
    key for axis in AXES.values() if axis.kind in ("integer", "number") for key in (axis.key, *axis.spellings)
]


def request_with(axes: Iterable[Axis]) -> Any:
    """A base class with a key for each of these axes."""
    fields: dict[str, Any] = {}
    spellings: dict[str, str] = {}
    for axis in axes:
        accepted, default = axis.sweep_field()
        fields[axis.key] = (accepted, Field(default=default, description=axis.help))
        spellings |= dict.fromkeys(axis.spellings, axis.key)
    model = create_model("Axes", __base__=Request, **fields)
    model.other_spellings = spellings
    return model


class Sweep(request_with(AXES.values())):  # type: ignore[misc]
    """Every combination of these axes. An axis that is left out takes its default."""


class Study(Request):
    other_spellings: ClassVar[dict[str, str]] = {"sweeps": "sweep", "description": "notes"}

    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), Storable] = (
        "Untitled study"
    )
    notes: Annotated[str, StringConstraints(max_length=20_000), Storable] = ""
    paper: Name | None = None
    """The paper whose tables the results fill; see `ibex-dse reproduce`."""
    search: Search | None = None
    """Measures only a part of the space that the sweeps span."""
    scenario: Scenario | None = None
    """Says what is run. The sweeps then give only the designs."""
    sweep: Many[Sweep]

    @property
    def searched(self) -> tuple[Sweep, ...]:
        """The sweeps that span the search's space."""
        return self.sweep[: self.search.sweeps] if self.search else ()

    @property
    def with_calls(self) -> tuple[Sweep, ...]:
        """All that names anything: the sweeps, and each call of the scenario as a sweep."""
        return (*self.sweep, *map(sweep_of, self.scenario.calls if self.scenario else ()))

    def of_only(self, sweeps: Iterable[Sweep]) -> "Study":
        """These sweeps, measured whole in the same scenario."""
        return Study(scenario=self.scenario, sweep=tuple(sweeps))

    def with_more(self, sweeps: Iterable[Sweep]) -> "Study":
        """They are measured whole, and are no part of a search's space."""
        search = self.search and self.search.model_copy(update={"sweeps": len(self.searched)})
        return self.model_copy(update={"search": search, "sweep": (*self.sweep, *sweeps)})

    def on_technology(self, name: str) -> "Study":
        """With `name` for every sweep that names no technology."""
        sweeps = (each.model_copy(update={"technology": each.technology or (name,)}) for each in self.sweep)
        return self.model_copy(update={"sweep": tuple(sweeps)})

    def as_it_was_stored(self) -> "Study":
        """For a study from a database or an archive: an axis that it lacks does not take today's default."""
        return self.model_copy(update={"sweep": tuple(map(_as_it_was_meant, self.sweep))})

    def sweeps_to_store(self) -> list[dict[str, Any]]:
        """Without the defaults, but for those that `as_it_was_stored` would read as something else."""
        return [_to_store(each) for each in self.sweep]

    def tables_to_store(self) -> dict[str, Any]:
        """The search and the scenario, where it has them."""
        tables = {}
        if self.search:
            stated = self.search.model_dump(mode="json", include={"budget", "seed"}, exclude_none=True)
            tables["search"] = self.search.model_dump(mode="json", exclude_defaults=True) | stated
        if self.scenario:
            rest = self.scenario.model_dump(mode="json", exclude_defaults=True)
            tables["scenario"] = {"idle": self.scenario.idle} | rest
        return tables

    @field_validator("sweep", mode="before")
    @classmethod
    def _not_too_many(cls, value: Any) -> Any:
        if isinstance(value, list) and len(value) > MAX_SWEEPS:
            raise InputError(f"{len(value):,} sweeps are more than the limit of {MAX_SWEEPS:,}")
        if sum(map(_numbers_in, listed(value))) > STUDY.values:
            raise InputError(f"with its ranges written out, the study has more than {STUDY.values:,} values")
        return value


def sweep_of(call: CallRequest) -> Sweep:
    sweep: Sweep = Sweep().model_copy(update=call.as_axes())
    return sweep


def _to_store(sweep: Sweep) -> dict[str, Any]:
    stated = {axis.key for axis in _axes_with_a_new_default()}
    stored: dict[str, Any] = sweep.model_dump(mode="json", exclude_defaults=True)
    for request, plain in zip(sweep.workload or (), stored.get("workload", ()), strict=True):
        if isinstance(request, WorkloadRequest) and request.has_seed_range:
            plain["row_per_seed"] = request.row_per_seed
    return stored | dict(sweep.model_dump(mode="json", include=stated))


def _numbers_in(sweep: Any) -> int:
    """Before it is validated, which writes out its ranges. An axis that is too long is refused there."""
    if not isinstance(sweep, dict):
        return 0
    ranged = (value for key, value in sweep.items() if find(str(key)[:MAX_NAME_LENGTH], _TAKE_RANGES))
    return sum(min(count_written_out(value), MAX_POINTS) for value in ranged)


def _as_it_was_meant(sweep: Sweep) -> Sweep:
    """An axis of a measurement that the sweep leaves out meant nothing, and so does take today's default."""
    order = get_args(Measure)
    furthest = max(map(order.index, sweep.measure or order))
    meant = {
        axis.key: axis.in_sweep(axis.absent)
        for axis in _axes_with_a_new_default()
        if axis.key not in sweep.model_fields_set and order.index(axis.only_with or order[0]) <= furthest
    }
    if sweep.workload:
        meant["workload"] = tuple(map(_with_its_rows, sweep.workload))
    stored: Sweep = sweep.model_copy(update=meant)
    return stored


def _with_its_rows(request: str | WorkloadRequest) -> str | WorkloadRequest:
    """A stored range of seeds that does not say otherwise has a row for each."""
    if isinstance(request, str) or not request.has_seed_range or "row_per_seed" in request.model_fields_set:
        return request
    return request.model_copy(update={"row_per_seed": True})


def _axes_with_a_new_default() -> list[Axis]:
    with_default = (axis for axis in PLAIN_AXES.values() if axis.default is not None)
    return [axis for axis in with_default if axis.absent not in (None, axis.default)]
