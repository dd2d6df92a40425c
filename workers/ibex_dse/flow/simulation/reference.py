"""A workload's inputs, and what the host's model makes of them."""

import hashlib
import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from ibex_dse.domain.contract import OUTPUT, Contract, Maker
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.inputs import Inputs
from ibex_dse.domain.steps.simulate import SimulateSpec, Verification
from ibex_dse.domain.workload import BYTE_INPUTS, Workload

MODELS = Path(__file__).parents[1] / "models"

Model = Callable[[str, Inputs], bytes | None]
"""Given an algorithm's name, gives the outputs joined, or None for a wrong tag or signature."""
Perform = Callable[[str, Inputs], bytes | None]
"""The same, given an operation's name."""


@dataclass(frozen=True)
class Case:
    inputs: Inputs
    expected: bytes | None
    """None if the call must refuse its tag or signature."""
    basis: Verification = "model"
    """Who says so. If nobody does, `expected` gives only the length."""

    @property
    def checked(self) -> bool:
        """Code that checks itself either has no output, or has given this one on the host."""
        return self.basis != "unverified"

    @property
    def output_bytes(self) -> int:
        """A decryption may write its plaintext before it finds the tag forged."""
        if self.expected is None and not self.inputs.signature:
            return max(len(self.inputs.message) - self.inputs.tag_bytes, 0)
        return len(self.expected or b"")


_STORED = TypeAdapter(tuple[Case], config=ConfigDict(ser_json_bytes="hex", val_json_bytes="hex"))


def save_case(case: Case, folder: Path) -> None:
    (folder / "case.json").write_bytes(_STORED.dump_json((case,)))


def load_case(folder: Path) -> Case:
    return _STORED.validate_json((folder / "case.json").read_bytes())[0]


def load_model(name: str) -> Model:
    module, _, function = name.rpartition(".")
    try:
        model: Model = getattr(importlib.import_module(f"ibex_dse.flow.models.{module}"), function)
    except (ModuleNotFoundError, AttributeError):
        raise StepError(f"there is no reference model {name}") from None
    return model


def plain_inputs(contract: Contract, workload: Workload) -> Inputs:
    """Given or drawn, those of the makers included. None is made by a model."""
    names = {*contract.inputs, *(name for maker in contract.made_by.values() for name in maker.inputs)}
    data = {name: _bytes(workload, name, contract.lengths) for name in names}
    return Inputs(
        **data, tag_bytes=workload.tag_bytes, output_bytes=workload.output_bytes, rounds=workload.rounds
    )


def make_inputs(spec: SimulateSpec, workload: Workload, perform: Perform | None = None) -> Inputs:
    """`perform` stands in for the makers' models."""
    contract = spec.contract
    inputs = plain_inputs(contract, workload)
    answers: dict[str, bytes] = {}
    for name in contract.to_make([each for each in BYTE_INPUTS if getattr(workload, each) is not None]):
        maker = contract.made_by[name]
        if maker.operation not in answers:
            answer = perform(maker.operation, inputs) if perform else _by_model(spec, maker, inputs)
            answers[maker.operation] = answer or b""
        made = contract.split(maker.outputs, answers[maker.operation])
        inputs = with_values(inputs, {name: made[name if name in made else OUTPUT]})
    return with_values(inputs, {name: b"" for name in BYTE_INPUTS if name not in contract.inputs})


def with_values(inputs: Inputs, values: Mapping[str, Any]) -> Inputs:
    return replace(inputs, **values)


def _by_model(spec: SimulateSpec, maker: Maker, inputs: Inputs) -> bytes | None:
    assert maker.model
    return load_model(maker.model)(spec.algorithm, inputs)


def make_case(spec: SimulateSpec, inputs: Inputs) -> Case:
    if spec.model:
        return Case(inputs, load_model(spec.model)(spec.algorithm, inputs))
    return Case(inputs, b"", "self-checked" if spec.procedure.returns_status else "unverified")


def _bytes(workload: Workload, name: str, lengths: Mapping[str, int]) -> bytes:
    """Depends on the seed and the name alone, so every implementation gets the same data."""
    if (given := getattr(workload, name)) is not None:
        return bytes.fromhex(given)
    size: int = lengths.get(name) or getattr(workload, f"{name}_bytes", 0)
    if workload.fill == "zero":
        return bytes(size)
    return hashlib.shake_256(f"{name} {workload.seed}".encode()).digest(size)
