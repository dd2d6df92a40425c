"""What a sweep takes on the axes that are more than a plain value, in the forms that people write."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Any, ClassVar, get_args

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.lenient import MAX_NAME_LENGTH, Hex, Many, Name, NotBoolean, Request, listed, one_of
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.values import Scalar
from ibex_dse.domain.workload import Fill

MAX_POINTS = 100_000
MAX_SEEDS = 1_000
"""In one row."""
MAX_NAMES = 100
"""Of the extensions of one core, and of the keys of `set` and of `options`."""

Count = Annotated[int, Field(ge=0, le=2**31 - 1), NotBoolean]


class Span(Request):
    """Whole numbers from `start` to `stop`, both included: `step` apart, or each `factor` times the last."""

    other_spellings: ClassVar[dict[str, str]] = {"from": "start", "to": "stop"}

    start: Count
    stop: Count
    step: Annotated[int, Field(ge=1), NotBoolean] | None = None
    factor: Annotated[int, Field(ge=2), NotBoolean] | None = None

    @model_validator(mode="after")
    def _is_a_span(self) -> "Span":
        if self.stop < self.start:
            raise InputError(f"the range stops at {self.stop}, before its start at {self.start}")
        if self.factor and (self.step or not self.start):
            raise InputError("a range with a factor starts above 0 and has no step")
        return self

    def values(self) -> range | list[int]:
        if not self.factor:
            return range(self.start, self.stop + 1, self.step or 1)
        values = [self.start]
        while values[-1] * self.factor <= self.stop:
            values.append(values[-1] * self.factor)
        return values


def count_values(items: Iterable[object]) -> int:
    return sum(len(item.values()) if isinstance(item, Span) else 1 for item in items)


def each_value(items: Iterable[Any]) -> list[Any]:
    """With each range written out."""
    return [value for item in items for value in (item.values() if isinstance(item, Span) else [item])]


def count_written_out(value: Any) -> int:
    """How many values an axis of plain numbers would have. A bad range is left for its validation."""
    try:
        return count_values(_with_spans(value))
    except ValidationError:
        return 0


def _with_spans(value: Any) -> list[Any]:
    return [Span.model_validate(item) if isinstance(item, dict) else item for item in listed(value)]


def with_ranges_written_out(value: Any) -> Any:
    """For an axis of plain numbers."""
    if value is None:
        return None
    items = _with_spans(value)
    if (count := count_values(items)) > MAX_POINTS:
        raise InputError(f"{count:,} values are more than the limit of {MAX_POINTS:,} points")
    return each_value(items)


Sizes = Many[Count | Span] | None


class WorkloadRequest(Request):
    """Sizes or bytes. What is left out takes the preset's value, or else the algorithm's default."""

    # Each key that has a description is also a flag of `eval`.
    preset: Name | None = None
    operation: Name | None = None
    ad_bytes: Sizes = Field(default=None, description="Length of the associated data")
    message_bytes: Sizes = Field(default=None, description="Length of the message, without its tag")
    key_bytes: Sizes = Field(default=None, description="Length of the key")
    nonce_bytes: Sizes = Field(default=None, description="Length of the nonce")
    tweak_bytes: Sizes = Field(default=None, description="Length of the tweak")
    tag_bytes: Sizes = Field(default=None, description="Length of the tag")
    output_bytes: Sizes = Field(default=None, description="Length of an extendable output")
    rounds: Sizes = Field(default=None, description="Rounds, where the operation has a choice")
    context_bytes: Sizes = Field(default=None, description="Length of a signature's context")
    key: Hex | None = Field(default=None, description="The key")
    nonce: Hex | None = Field(default=None, description="The nonce, IV or first counter block")
    tweak: Hex | None = Field(default=None, description="The tweak")
    ad: Hex | None = Field(default=None, description="The associated data")
    message: Hex | None = Field(default=None, description="The message; to decrypt, ciphertext then tag")
    # `eval` takes these with --input.
    key_seed: Hex | None = None
    public_key: Hex | None = None
    secret_key: Hex | None = None
    randomness: Hex | None = None
    ciphertext: Hex | None = None
    context: Hex | None = None
    signature: Hex | None = None
    expected: Hex | None = Field(default=None, description="Fail unless this is the output")
    fill: Many[Annotated[Fill, one_of(get_args(Fill), "fill")]] = Field(
        default=("random",), description="Inputs that are not given: random or zero"
    )
    seed: Many[Count | Span] | None = Field(
        default=None, description="Seed of the random inputs. Default: 0, or for signing a range of them"
    )
    row_per_seed: bool = False
    """A range of seeds is otherwise one row."""

    @property
    def has_seed_range(self) -> bool:
        return any(isinstance(each, Span) for each in self.seed or ())

    def seeds_by_row(self, usual: int = 1) -> Iterator[int | Span]:
        """If it states none, it has the first `usual` ones."""
        for each in self.seed or [Span(start=0, stop=usual - 1)]:
            if isinstance(each, Span) and (self.row_per_seed or len(each.values()) == 1):
                yield from each.values()
            else:
                yield each


class MemoryEnergyRequest(Request):
    read_fj_per_bit: Annotated[float, Field(gt=0, le=1e9), NotBoolean]
    write_fj_per_bit: Annotated[float, Field(gt=0, le=1e9), NotBoolean]


def _extension_set(value: Any) -> Any:
    if isinstance(value, str):
        names = (match[0] for match in re.finditer(r"[^+,\s]+", value) if match[0].lower() != "none")
        value = list(islice(names, MAX_NAMES + 1))
    if isinstance(value, list) and len(value) > MAX_NAMES:
        raise InputError(f"a core has at most {MAX_NAMES} extensions")
    return value


def _extension_sets(value: Any) -> Any:
    """A flat list of single names is one core that has them all."""
    items = listed(value)
    if all(isinstance(item, str) and len(_extension_set(item)) == 1 for item in items):
        return [[_extension_set(item)[0] for item in items]]
    return items


ExtensionSets = Annotated[
    Many[Annotated[tuple[Name, ...], BeforeValidator(_extension_set)]], BeforeValidator(_extension_sets)
]


def _dotted_keys(value: Any) -> Any:
    """TOML reads the unquoted key `zbkb.rotate_cycles` as a table."""
    if not isinstance(value, dict):
        return value
    flat: dict[str, Any] = {}
    for key, item in value.items():
        if len(flat) + (len(item) if isinstance(item, dict) else 1) > MAX_NAMES:
            raise InputError(f"it may have at most {MAX_NAMES} keys")
        if len(key) > MAX_NAME_LENGTH:
            raise InputError(f"a key may have at most {MAX_NAME_LENGTH} characters")
        flat |= {f"{key}.{k}": v for k, v in item.items()} if isinstance(item, dict) else {key: item}
    return flat


Assignments = Annotated[dict[Name, Many[Scalar]], BeforeValidator(_dotted_keys)]


def comma_separated(value: Any) -> Any:
    if isinstance(value, str) and len(value) <= MAX_NAME_LENGTH:
        return re.findall(r"[^,\s]+", value)
    return value


Measures = Annotated[
    Many[Annotated[Measure, one_of(get_args(Measure), "measurement")]] | None,
    BeforeValidator(comma_separated),
]


def as_level(value: Any) -> Any:
    """`-O2`, `o2` and `2` are all `O2`."""
    if isinstance(value, str | int) and (match := re.fullmatch(r"-?o?(.)", str(value).strip().lower())):
        return f"O{match[1]}"
    return value


def as_percent(value: Any) -> Any:
    """`"60%"` is 60."""
    bare = value.strip().removesuffix("%") if isinstance(value, str) else value
    if re.fullmatch(r"0?\.\d+", str(bare)):
        raise InputError("the utilisation is in percent: write 60, not 0.6")
    return bare


def as_input_count(value: Any) -> Any:
    """`true` is 8 inputs, and `false` none."""
    if isinstance(value, bool):
        return 8 if value else 0
    return value
