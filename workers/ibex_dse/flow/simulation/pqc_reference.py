"""The right answer for an uploaded key encapsulation or signature that claims no algorithm of ours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.inputs import Inputs
from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.domain.workload import BYTE_INPUTS, Workload
from ibex_dse.flow.simulation.kat import KatError, KnownAnswer, read_kat
from ibex_dse.flow.simulation.nist_random import NistRandom
from ibex_dse.flow.simulation.own_reference import run_reference
from ibex_dse.flow.simulation.reference import Case, make_inputs, with_values
from ibex_dse.flow.step import Context

_MOST_DRAWS = 64


def package_case(context: Context, spec: SimulateSpec, workload: Workload) -> Case:
    """A known answer stands in for the default random data, but never for data that was asked for."""
    check = spec.own_check
    assert check
    if check.only_itself and check.known_answers and _is_default(workload):
        (known,) = known_cases(context, spec, 1)
        if len(known.inputs.message) == workload.message_bytes:
            return known
    perform = partial(_perform, context)
    inputs = make_inputs(spec, workload, perform)
    if check.only_itself:
        _round_trip(context, spec, workload.seed)
    return Case(inputs, perform(check.operation, inputs), "self-checked" if check.only_itself else "model")


def _is_default(workload: Workload) -> bool:
    """A deterministic signer has zeros for its randomness, which is no choice."""
    given = [name for name in BYTE_INPUTS if getattr(workload, name) is not None]
    if given == ["randomness"] and not int(workload.randomness or "0", 16):
        given = []
    return not (given or workload.seed or workload.context_bytes or workload.fill != "random")


@dataclass(frozen=True)
class _Answer:
    output: bytes | None
    draws: list[int]
    """The length of each request for random bytes."""


def _ask(context: Context, operation: str, inputs: Inputs) -> _Answer:
    folder = run_reference(context, operation, {name: getattr(inputs, name) for name in BYTE_INPUTS})
    output, draws = folder / "output", folder / "draws"
    if not output.is_file() and operation != "verify":
        raise StepError(f"the reference implementation failed in {operation}")
    lengths = memoryview(draws.read_bytes()).cast("I").tolist()
    return _Answer(output.read_bytes() if output.is_file() else None, lengths)


def _perform(context: Context, operation: str, inputs: Inputs) -> bytes | None:
    return _ask(context, operation, inputs).output


def _round_trip(context: Context, spec: SimulateSpec, seed: int) -> None:
    """All that code can show of itself: that its operations fit together, and that a change is noticed."""
    lengths, noise = spec.contract.lengths, NistRandom(seed.to_bytes(48))
    inputs = Inputs(key_seed=noise.draw(48), randomness=noise.draw(48), message=noise.draw(32))
    keys = spec.contract.split(("public_key", "secret_key"), _perform(context, "keygen", inputs) or b"")
    inputs = with_values(inputs, keys)
    if "ciphertext" in lengths:
        sent = spec.contract.split(
            ("ciphertext", "shared_secret"), _perform(context, "encaps", inputs) or b""
        )
        inputs = with_values(inputs, {"ciphertext": sent["ciphertext"]})
        if _perform(context, "decaps", inputs) != sent["shared_secret"]:
            raise StepError("the package, built for RV32, decapsulates another secret than it encapsulated")
        return
    inputs = with_values(inputs, {"signature": _perform(context, "sign", inputs)})
    if _perform(context, "verify", inputs) is None:
        raise StepError("the package, built for RV32, refuses its own signature")
    if _perform(context, "verify", with_values(inputs, {"message": noise.draw(32)})) is not None:
        raise StepError("the package, built for RV32, accepts a signature for another message")


def known_cases(context: Context, spec: SimulateSpec, count: int) -> list[Case]:
    """The file's first entries."""
    assert spec.own_check and spec.own_check.known_answers
    try:
        entries = islice(read_kat(context.path(spec.own_check.known_answers)), count)
        return [_known_case(context, spec.own_check.operation, entry) for entry in entries]
    except KatError as error:
        raise StepError(f"the known-answer file cannot be read: {error}") from None


def _known_case(context: Context, operation: str, entry: KnownAnswer) -> Case:
    def case(inputs: Inputs, *fields: str) -> Case:
        return Case(inputs, b"".join(entry[name] for name in fields), "known-answer")

    if operation == "decaps":
        return case(Inputs(secret_key=entry["sk"], ciphertext=entry["ct"]), "ss")
    if operation == "verify":
        return case(Inputs(public_key=entry["pk"], message=entry["msg"], signature=entry["sm"]))
    # The file's program seeds its generator, makes the keys, and then uses them.
    seed = entry["seed"]
    for_keys, draws = _drawn(context, "keygen", Inputs(), "key_seed", seed, [])
    if operation == "keygen":
        return case(for_keys, "pk", "sk")
    if operation == "encaps":
        inputs, fields = Inputs(public_key=entry["pk"]), ["ct", "ss"]
    else:
        inputs, fields = Inputs(secret_key=entry["sk"], message=entry["msg"]), ["sm"]
    return case(_drawn(context, operation, inputs, "randomness", seed, draws)[0], *fields)


def _drawn(
    context: Context, operation: str, inputs: Inputs, name: str, seed: bytes, earlier: Sequence[int]
) -> tuple[Inputs, list[int]]:
    """With the input `name` as NIST's generator would give it, and the lengths that were asked for.

    Its bytes depend on those lengths, and a length may depend on earlier bytes. So each run settles more.
    """
    draws: list[int] = []
    for _ in range(_MOST_DRAWS):
        generator = NistRandom(seed)
        pieces = [generator.draw(length) for length in (*earlier, *draws)]
        inputs = with_values(inputs, {name: b"".join(pieces[len(earlier) :])})
        asked = _ask(context, operation, inputs).draws
        if asked == draws and len(draws) <= _MOST_DRAWS:
            return inputs, draws
        draws = asked
    cause = f"{operation} asks for random bytes more than {_MOST_DRAWS} times"
    raise StepError(f"{cause}, so its known answers cannot be checked: remove that file")
