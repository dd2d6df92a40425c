"""Builds an upload's reference implementation for the host."""

import shutil

from ibex_dse import assets
from ibex_dse.domain.algorithm import Reference
from ibex_dse.domain.steps.reference import EXECUTABLE, ReferenceResult
from ibex_dse.flow import tools
from ibex_dse.flow.simulation.file_names import users_file_names
from ibex_dse.flow.step import Context, StepDefinition

_ADAPTERS = assets.asset("firmware/adapters")


def build_reference(spec: Reference, context: Context) -> ReferenceResult:
    files = [
        path.relative_to(context.scratch)
        for path in context.copy([*spec.sources, *spec.headers], context.scratch)
    ]
    shutil.copytree(_ADAPTERS, context.scratch / "adapters")
    folders = dict.fromkeys([*(path.parent for path in files), "adapters"])
    with users_file_names():
        context.run(
            [
                # As on RISC-V, a plain char is unsigned.
                *(
                    "gcc",
                    "-O1",
                    "-funsigned-char",
                    "-fno-strict-aliasing",
                    *(f"-I{each}" for each in folders),
                ),
                *map(str, [*files[: len(spec.sources)], "adapters/host_reference.c"]),
                *("-lm", "-o", str(context.folder / EXECUTABLE)),
            ],
            name="Building the reference implementation",
        )
    return ReferenceResult()


STEP = StepDefinition(
    Reference, ReferenceResult, build_reference, tools=(tools.HOST_CXX,), files=(_ADAPTERS,)
)
