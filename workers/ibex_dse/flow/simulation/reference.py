"""A workload's inputs, and what the host's model makes of them."""

import hashlib
import importlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.inputs import Inputs
from ibex_dse.domain.steps.simulate import SimulateSpec, Verification
from ibex_dse.domain.workload import BYTE_INPUTS, Workload

MODELS = Path(__file__).parents[1] / "models"

Model = Callable[[str, Inputs], bytes | None]


@dataclass(frozen=True)
class Case:
    inputs: Inputs
    expected: bytes | None
    """None if the call must refuse its tag."""
    basis: Verification = "model"
    """Who says so. If nobody does, `expected` gives only the length."""

    @property
    def checked(self) -> bool:
        return self.basis in ("model", "known-answer")

    @property
    def output_bytes(self) -> int:
        """A decryption may write its plaintext before it finds the tag forged."""
        if self.expected is None:
            return max(len(self.inputs.message) - self.inputs.tag_bytes, 0)
        return len(self.expected)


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


def plain_inputs(workload: Workload) -> Inputs:
    data = {name: _bytes(workload, name) for name in BYTE_INPUTS}
    return Inputs(
        **data, tag_bytes=workload.tag_bytes, output_bytes=workload.output_bytes, rounds=workload.rounds
    )


def make_inputs(spec: SimulateSpec, workload: Workload) -> Inputs:
    inputs = plain_inputs(workload)
    if spec.message_from and workload.message is None:
        return replace(inputs, message=load_model(spec.message_from)(spec.algorithm, inputs) or b"")
    return inputs


def make_case(spec: SimulateSpec, inputs: Inputs) -> Case:
    if spec.model:
        return Case(inputs, load_model(spec.model)(spec.algorithm, inputs))
    return Case(inputs, b"", "self-checked" if spec.procedure.returns_status else "unverified")


def _bytes(workload: Workload, name: str) -> bytes:
    """Depends on the seed and the name alone, so every implementation gets the same data."""
    if (given := getattr(workload, name)) is not None:
        return bytes.fromhex(given)
    size: int = getattr(workload, f"{name}_bytes")
    if workload.fill == "zero":
        return bytes(size)
    return hashlib.shake_256(f"{name} {workload.seed}".encode()).digest(size)
