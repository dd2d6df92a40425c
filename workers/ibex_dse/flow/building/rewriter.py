"""Has a build's objects rewritten before each link, and keeps them if instructions are to be suggested."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.compile import CompileSpec
from ibex_dse.flow import confined, rewriting, solver
from ibex_dse.flow.rewriting.job import PLAIN, Claim, Encoding, Job
from ibex_dse.flow.simulation.program import ELF
from ibex_dse.flow.step import Context

OBJECTS, MAP = "objects.json", "firmware.map"


class Rewriter:
    def __init__(self, spec: CompileSpec, context: Context) -> None:
        self._spec, self._context = spec, context
        self._written: dict[str, bytes] = {}
        self._rewritten: list[str] = []
        self._undecided: list[str] = []
        self.used: tuple[str, ...] = ()
        """The extensions whose instructions it has put in."""

    def before_link(self, objects: Sequence[str], output: Path) -> list[str]:
        """Gives further options for the linker."""
        if self._spec.rewrite_for:
            self._rewrite(list(objects))
        if not (self._spec.keeps_objects and output == self._context.folder / ELF):
            return []
        kept = {name: f"object-{number}.o" for number, name in enumerate(objects, start=1)}
        for name, copy in kept.items():
            shutil.copyfile(self._context.scratch / name, self._context.folder / copy)
        (self._context.folder / OBJECTS).write_text(json.dumps(kept))
        return ["-Xlinker", f"-Map={self._context.folder / MAP}"]

    def _rewrite(self, objects: list[str]) -> None:
        scratch = self._context.scratch
        fresh = [name for name in objects if (scratch / name).read_bytes() != self._written.get(name)]
        if not fresh and objects == self._rewritten:
            return
        for name in fresh:
            shutil.copyfile(scratch / name, scratch / (name + PLAIN))
        claims = self._ask(objects)
        while undecided := self._undecided_among(claims):
            self._undecided += undecided
            claims = self._ask(objects)
        self._written |= {name: (scratch / name).read_bytes() for name in objects}
        self._rewritten, self.used = objects, tuple(dict.fromkeys(each.extension for each in claims))

    def _ask(self, objects: list[str]) -> list[Claim]:
        encodings = [Encoding(**each.model_dump()) for each in self._spec.encodings]
        job = Job(objects, encodings, list(self._spec.rewrite_for), self._undecided)
        answer = confined.ask(self._context, rewriting, asdict(job), "Rewriting")
        return [Claim(**each) for each in answer]

    def _undecided_among(self, claims: Sequence[Claim]) -> list[str]:
        verdicts = solver.compare(self._context, [f"(distinct {c.sequence} {c.formula})" for c in claims])
        undecided = []
        for claim, verdict in zip(claims, verdicts, strict=True):
            if verdict.finding == "different":
                raise StepError(
                    f"{claim.mnemonic} differs from a sequence that it matched, for {verdict.example}"
                )
            if verdict.finding == "undecided":
                undecided.append(claim.sequence)
        proved = f"{len(claims) - len(undecided)} of {len(claims)} different sequences"
        self._context.log(f"Proved {proved} equal to their instructions. Only those are replaced.")
        return undecided
