"""From a requested workload to the sizes and bytes of each call, checked against what the algorithm takes."""

from collections.abc import Iterator
from itertools import product
from math import prod

from ibex_dse.domain.algorithm import Algorithm, Operation
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve
from ibex_dse.domain.study import Span, WorkloadRequest
from ibex_dse.domain.values import digest
from ibex_dse.domain.workload import BYTE_INPUTS, SIZES, WORKLOAD_PRESETS, Workload

_NOUNS = {"ad": "associated data"}


def as_request(workload: str | WorkloadRequest) -> WorkloadRequest:
    request = WorkloadRequest(preset=workload) if isinstance(workload, str) else workload
    if request.preset is None:
        return request
    preset = resolve(request.preset, WORKLOAD_PRESETS, "workload", "workload")
    return request.model_copy(update={"preset": preset})


def count_workloads(request: WorkloadRequest) -> int:
    axes = (getattr(request, size) or (0,) for size in SIZES)
    lengths = (sum(len(item.values()) if isinstance(item, Span) else 1 for item in axis) for axis in axes)
    return prod(lengths) * len(request.fill) * len(request.seed)


def workloads(
    request: WorkloadRequest, algorithm: Algorithm, operation: str, alignment: int = 0
) -> Iterator[tuple[str, Workload]]:
    """Each workload of the request, with its label."""
    taken = algorithm.operations[operation]
    who = f"{algorithm.name} {operation}"
    axes = {size: _values(axis) for size in SIZES if (axis := getattr(request, size)) is not None}
    given = {name: text for name in BYTE_INPUTS if (text := getattr(request, name)) is not None}
    for chosen in product(*axes.values()):
        sizes = _sizes(request, dict(zip(axes, chosen, strict=True)), given, algorithm, taken, who)
        for fill, seed in product(request.fill, request.seed):
            workload = Workload(
                **sizes, **given, expected=request.expected, fill=fill, seed=seed, alignment=alignment
            )
            yield _label(request, taken, workload, given), workload


def _values(axis: tuple[int | Span, ...]) -> list[int]:
    return [value for item in axis for value in (item.values() if isinstance(item, Span) else [item])]


def _sizes(
    request: WorkloadRequest,
    asked: dict[str, int],
    given: dict[str, str],
    algorithm: Algorithm,
    operation: Operation,
    who: str,
) -> dict[str, int]:
    sizes = {size: valid.default for size, valid in operation.sizes.items()}
    if request.preset and "message_bytes" in sizes:
        preset = WORKLOAD_PRESETS[request.preset]
        sizes["message_bytes"] = preset.message_bytes
        sizes["ad_bytes"] = preset.ad_bytes if "ad_bytes" in sizes else 0
    sizes |= asked
    for name, text in given.items():
        size = f"{name}_bytes"
        ends_with_tag = name == "message" and algorithm.kind == "aead" and operation.message_from
        tag = sizes.get("tag_bytes", 0) if ends_with_tag else 0
        length = len(text) // 2 - tag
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
    name = size.removesuffix("_bytes")
    noun = _NOUNS.get(name, name)
    valid = operation.sizes.get(size)
    if valid is None and value:
        raise InputError(
            f"{who} takes no {noun if size != 'output_bytes' else 'output size'}", f"workload.{size}"
        )
    if valid is not None and not valid.allows(value):
        subject = "the rounds" if size == "rounds" else f"the length of the {noun}"
        unit = "" if size == "rounds" else " bytes"
        message = f"{subject} for {who} must be {valid.valid_values()}{unit}, not {value}"
        raise InputError(message, f"workload.{size}")


def _label(request: WorkloadRequest, operation: Operation, workload: Workload, given: dict[str, str]) -> str:
    """Names all that sets the workload apart, so that equal labels mean equal work."""
    preset = WORKLOAD_PRESETS.get(request.preset or "")
    ad = preset.ad_bytes if preset and "ad_bytes" in operation.sizes else 0
    if preset and (preset.message_bytes, ad) == (workload.message_bytes, workload.ad_bytes):
        parts = [str(request.preset)]
    elif "message_bytes" in operation.sizes:
        parts = [
            f"{workload.message_bytes} B" + (f" + {workload.ad_bytes} B AD" if workload.ad_bytes else "")
        ]
    else:
        parts = []
    for size, valid in operation.sizes.items():
        value = getattr(workload, size)
        if size == "rounds":
            parts.append(f"{value} round{'s' * (value != 1)}")
        elif size not in ("ad_bytes", "message_bytes") and value != valid.default:
            parts.append(f"{value} B {size.removesuffix('_bytes')}")
    parts += [f"input {digest(given)[:6]}"] * bool(given)
    parts += ["all zero"] * (workload.fill == "zero")
    parts += [f"seed {workload.seed}"] * bool(workload.seed)
    return ", ".join(parts) or "default"
