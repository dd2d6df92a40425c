"""From a requested workload to the sizes and bytes of each call, checked against what the algorithm takes."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import Any

from ibex_dse.domain.algorithm import Algorithm, Operation
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.given import GIVEN, abridge
from ibex_dse.domain.names import resolve
from ibex_dse.domain.requests import MAX_SEEDS, Span, WorkloadRequest, count_values, each_value
from ibex_dse.domain.values import digest
from ibex_dse.domain.workload import BYTE_INPUTS, SIZES, WORKLOAD_PRESETS, Fill, Workload, noun


def as_request(workload: str | WorkloadRequest) -> WorkloadRequest:
    request = WorkloadRequest(preset=workload) if isinstance(workload, str) else workload
    if request.preset is None:
        return request
    preset = resolve(request.preset, WORKLOAD_PRESETS, "workload", "workload")
    return request.model_copy(update={"preset": preset})


def count_workloads(request: WorkloadRequest, usual_seeds: int = 1) -> int:
    """Each seed counts, also where a range of them is one row."""
    lengths = (count_values(getattr(request, size) or (0,)) for size in SIZES)
    return prod(lengths) * len(request.fill) * (count_values(request.seed) if request.seed else usual_seeds)


def long_inputs(request: WorkloadRequest) -> dict[str, str]:
    """The hex for each abridgement in the request's points."""
    texts = (getattr(request, name) or "" for name in GIVEN)
    return {abridged: text for text in texts if (abridged := abridge(text)) != text}


def workloads(
    request: WorkloadRequest, algorithm: Algorithm, operation: str, defaults: Mapping[str, int] | None = None
) -> Iterator[dict[str, Any]]:
    """The fields of a point that each workload of the request decides. Long given bytes are abridged.

    `defaults` stand in for the algorithm's, but a label still names each size that is not the algorithm's.
    """
    taken = algorithm.operations[operation]
    who = f"{algorithm.name} {operation}"
    axes = {size: each_value(axis) for size in SIZES if (axis := getattr(request, size)) is not None}
    given = {name: text for name in BYTE_INPUTS if (text := getattr(request, name)) is not None}
    abridged = {name: abridge(text) for name in GIVEN if (text := getattr(request, name)) is not None}
    input_label = f"input {digest(given)[:6]}" if given else ""
    _check_fixed_inputs(given, taken, who)
    taken.to_make(given)
    calls = [(fill, seed) for fill in request.fill for seed in _seeds(request, taken, fill)]
    for chosen in product(*axes.values()):
        sizes = _sizes(request, dict(zip(axes, chosen, strict=True)), given, taken, who, defaults or {})
        for fill, seed in calls:
            seeds = _in_one_form(seed) if isinstance(seed, Span) else None
            data = Workload(**sizes, **abridged, fill=fill, seed=seed if isinstance(seed, int) else 0)
            preset, variant = _preset(request, taken, data), _variant(taken, data, input_label, seeds)
            lengths = preset or _lengths(taken, data)
            yield {
                # It names all that sets the workload apart, so that equal labels mean equal work.
                "workload": ", ".join(part for part in (lengths, variant) if part) or "default",
                "workload_preset": preset,
                "workload_variant": variant,
                "data": data,
                "seeds": seeds,
            }


def _seeds(request: WorkloadRequest, operation: Operation, fill: Fill) -> Iterator[int | Span]:
    """An operation's range of seeds applies only where they would give different calls."""
    drawn = [name for name in operation.inputs if getattr(request, name) is None and name != "context"]
    varies = drawn and fill == "random" and request.expected is None
    return request.seeds_by_row(operation.seeds if varies else 1)


def _check_fixed_inputs(given: Mapping[str, str], operation: Operation, who: str) -> None:
    """Those whose length no workload chooses."""
    for name, text in given.items():
        if f"{name}_bytes" in SIZES:
            continue
        if name not in operation.inputs:
            taken = [each for each in operation.inputs if _is_taken(each, operation)]
            others = f": its inputs are {', '.join(taken)}" if taken else ""
            raise InputError(f"{who} takes no {noun(name)}{others}", f"workload.{name}")
        if (length := len(text) // 2) != operation.lengths.get(name, length):
            message = f"the {noun(name)} for {who} must have {operation.lengths[name]} bytes, not {length}"
            raise InputError(message, f"workload.{name}")


def _is_taken(name: str, operation: Operation) -> bool:
    return f"{name}_bytes" not in SIZES or f"{name}_bytes" in operation.sizes


def _in_one_form(seeds: Span) -> Span:
    values = seeds.values()
    if len(values) > MAX_SEEDS:
        message = (
            f"a row has at most {MAX_SEEDS:,} seeds, not {len(values):,}: `row_per_seed` gives each its own"
        )
        raise InputError(message, "workload.seed")
    return seeds.model_copy(update={"stop": values[-1], "step": None if seeds.step == 1 else seeds.step})


def _sizes(
    request: WorkloadRequest,
    asked: dict[str, int],
    given: dict[str, str],
    operation: Operation,
    who: str,
    defaults: Mapping[str, int],
) -> dict[str, int]:
    sizes = {size: defaults.get(size, valid.default) for size, valid in operation.sizes.items()}
    if request.preset and "message_bytes" in sizes:
        preset = WORKLOAD_PRESETS[request.preset]
        sizes["message_bytes"] = preset.message_bytes
        sizes["ad_bytes"] = preset.ad_bytes if "ad_bytes" in sizes else 0
    sizes |= asked
    for name, text in given.items():
        size = f"{name}_bytes"
        if size not in SIZES:
            continue
        tag = sizes.get("tag_bytes", 0) if name == operation.checks else 0
        length = len(text) // 2 - tag
        # An uploaded cipher's tag_bytes is only the most that it adds.
        if tag and operation.overhead_bytes is not None and length <= asked.get(size, 0) <= length + tag:
            length = asked.get(size, 0)
        if length < 0:
            message = f"{who} takes the ciphertext and then a {tag}-byte tag, but got {length + tag} bytes"
            raise InputError(message, "workload.message")
        if asked.get(size, length) != length:
            raise InputError(f"{size} is {asked[size]}, but the {name} has {length}", f"workload.{size}")
        sizes[size] = length
    for size, value in sizes.items():
        _check(size, value, operation, who)
    return sizes


def _check(size: str, value: int, operation: Operation, who: str) -> None:
    name = noun(size.removesuffix("_bytes"))
    valid = operation.sizes.get(size)
    if valid is None and value:
        raise InputError(
            f"{who} takes no {name if size != 'output_bytes' else 'output size'}", f"workload.{size}"
        )
    if valid is not None and not valid.allows(value):
        subject = "the rounds" if size == "rounds" else f"the length of the {name}"
        unit = "" if size == "rounds" else " bytes"
        message = f"{subject} for {who} must be {valid.valid_values()}{unit}, not {value}"
        raise InputError(message, f"workload.{size}")


def _preset(request: WorkloadRequest, operation: Operation, data: Workload) -> str | None:
    """The request's preset, unless its sizes were changed."""
    preset = WORKLOAD_PRESETS.get(request.preset or "")
    if preset is None:
        return None
    ad_bytes = preset.ad_bytes if "ad_bytes" in operation.sizes else 0
    return request.preset if (preset.message_bytes, ad_bytes) == (data.message_bytes, data.ad_bytes) else None


def _lengths(operation: Operation, data: Workload) -> str:
    if "message_bytes" not in operation.sizes:
        return ""
    message = f"{data.message_bytes} B"
    return f"{message} + {data.ad_bytes} B AD" if data.ad_bytes else message


def _variant(operation: Operation, data: Workload, input_label: str, seeds: Span | None) -> str:
    parts = []
    for size, valid in operation.sizes.items():
        value = getattr(data, size)
        if size == "rounds":
            parts.append("1 round" if value == 1 else f"{value} rounds")
        elif size not in ("ad_bytes", "message_bytes") and value != valid.default:
            parts.append(f"{value} B {size.removesuffix('_bytes')}")
    if input_label:
        parts.append(input_label)
    if data.fill == "zero":
        parts.append("all zero")
    if data.seed or (operation.seeds > 1 and not (seeds or input_label or data.fill == "zero")):
        parts.append(f"seed {data.seed}")
    if seeds:
        apart = f" in steps of {seeds.step}" if seeds.step else ""
        growing = f" by factors of {seeds.factor}" if seeds.factor else ""
        parts.append(f"seeds {seeds.start} to {seeds.stop}{apart}{growing}")
    return ", ".join(parts)
