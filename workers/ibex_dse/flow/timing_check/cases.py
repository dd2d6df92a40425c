"""The inputs that the timing check runs. Only their secret parts differ from the point's own."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice

from ibex_dse.domain.contract import Part
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.simulation.reference import Case

_Secrets = dict[str, bytes]
# A shorter tag might match under another key by chance.
_SAFE_TAG_BYTES = 4


def further_cases(bench: Bench, own: Case, names: Sequence[str]) -> list[Case]:
    """Random secrets and chosen ones. Each is another than the point's own."""
    spec = bench.spec
    contract = spec.contract
    if contract.checks and spec.own_check and "reference" not in bench.context.needs:
        return []  # Nothing here can make a valid ciphertext.
    given = {name: getattr(own.inputs, name) for name in names}
    random = [_random(given, spec.workload.seed + 1 + index) for index in range(spec.timing_check)]
    cases = {own.inputs: own}
    for index, secrets in enumerate([*random, *_chosen(given, random[0])]):
        values = {name: getattr(own.inputs, name) for name in contract.inputs}
        for name, value in secrets.items():
            values[name] = _keeping(contract.parts.get(name, ()), given[name], value)
        changes: dict[str, object] = {name: value.hex() for name, value in values.items()}
        if bench.is_deterministic:
            changes["randomness"] = None
        if contract.checks:
            # The ciphertext is made anew, from a plaintext that is as secret as the key.
            fill = "random" if any(b"".join(secrets.values())) else "zero"
            changes |= {contract.checks: None, "fill": fill, "seed": spec.workload.seed + 1 + index}
        workload = spec.workload.model_copy(update=changes | {"expected": None})
        case = replace(bench, spec=spec.model_copy(update={"workload": workload})).case()
        cases.setdefault(case.inputs, case)
    return list(cases.values())[1:]


def forgeries(valid: Sequence[Case]) -> dict[str, Case]:
    """Tags that go wrong at different places and in different bits, under different keys, by how."""
    inputs = valid[0].inputs
    length = len(inputs.message)
    tag = range(max(length - inputs.tag_bytes, 0), length)
    if not tag:
        return {}
    flips = {
        "one bit of the tag's first byte changed": {tag[0]: 0x01},
        "one bit in the tag's middle changed": {tag[len(tag) // 2]: 0x10},
        "one bit of the tag's last byte changed": {tag[-1]: 0x80},
        "every bit of the tag inverted": dict.fromkeys(tag, 0xFF),
    }
    if length > len(tag):
        # Some ciphers put the tag first.
        flips["one bit of the ciphertext changed"] = {len(tag) - 1: 0x04}
    forged = {
        how: replace(case.inputs, message=_flipped(case.inputs.message, bits))
        for case, (how, bits) in zip(cycle(valid), flips.items())
    }
    if len(tag) >= _SAFE_TAG_BYTES and inputs.key:
        forged["another key"] = replace(inputs, key=_bytes("another key", len(inputs.key)))
    return {how: Case(each, None, valid[0].basis) for how, each in forged.items()}


def dummy_seed(index: int) -> int:
    return int.from_bytes(_bytes(f"dummy seed {index}", 4)) | 1


def _keeping(parts: Sequence[Part], own: bytes, other: bytes) -> bytes:
    """A key stays one that can be used, and its public parts steer every run alike."""
    mixed = bytearray(other)
    for part in parts:
        mixed[part.start : part.stop] = own[part.start : part.stop]
    return bytes(mixed)


def _random(like: _Secrets, seed: int) -> _Secrets:
    return {name: _bytes(f"{name} {seed}", len(value)) for name, value in like.items()}


def _chosen(own: _Secrets, random: _Secrets) -> Iterator[_Secrets]:
    """What random inputs never are: all alike, equal to each other, or nearly equal."""
    yield {name: bytes(len(value)) for name, value in own.items()}
    yield {name: b"\xff" * len(value) for name, value in own.items()}
    # The point's own input may be the very one that a comparison expects.
    yield {name: _flipped(value, {0: 0x01}) for name, value in own.items()}
    yield {name: _flipped(value, {-1: 0x80}) for name, value in own.items()}
    # The message repeats the key; a single secret has two equal halves.
    first, *others = random.values()
    pattern = first if others else first[: (len(first) + 1) // 2]
    equal = {name: bytes(islice(cycle(pattern), len(value))) for name, value in own.items()}
    last = list(own)[-1]
    yield equal
    yield equal | {last: _flipped(equal[last], {-1: 0x01})}


def _flipped(data: bytes, bits: dict[int, int]) -> bytes:
    changed = bytearray(data)
    for index, mask in bits.items():
        changed[index] ^= mask
    return bytes(changed)


def _bytes(label: str, size: int) -> bytes:
    return hashlib.shake_256(label.encode()).digest(size)
