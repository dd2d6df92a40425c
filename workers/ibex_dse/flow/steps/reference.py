"""Builds an upload's reference implementation for RV32, so that its types have the firmware's sizes."""

from pathlib import PurePosixPath

from ibex_dse.domain.algorithm import Reference
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.reference import EXECUTABLE, ReferenceResult
from ibex_dse.domain.supercop import primitive_of
from ibex_dse.flow import tools
from ibex_dse.flow.building import pqc
from ibex_dse.flow.building.package import Package
from ibex_dse.flow.simulation import gcc
from ibex_dse.flow.simulation.file_names import users_name
from ibex_dse.flow.step import Context, StepDefinition, ToolKilled

_FUNCTIONS = ("crypto_aead_encrypt", "crypto_aead_decrypt", "crypto_hash")
_ADAPTERS = "firmware/adapters"
_ROOM_BYTES = 256 * 2**20


def build_reference(spec: Reference, context: Context) -> ReferenceResult:
    files = [*spec.sources, *spec.headers]
    context.copy(files, context.scratch)
    gcc.copy_support(context)
    folders = dict.fromkeys(PurePosixPath(file.path).parent for file in files if not primitive_of(file.path))
    flags = [
        *("-O1", "-fno-strict-aliasing", f"-Wl,--defsym=dse_program_room={_ROOM_BYTES}"),
        *(f"-I{folder}" for folder in folders),
        *gcc.macro_flags(spec.defines),
        *(pqc.INCLUDES if spec.adapter == "pqc" else ()),
        *gcc.upload_flags(spec.sources),
    ]
    compiler = gcc.Gcc(context, "rv32im_zicsr", "ilp32", shared_cache=False)
    try:
        ours = [
            compiler.compile(source, ["-O1", *gcc.macro_flags(spec.defines)])
            for source in (f"{_ADAPTERS}/reference.c", f"{_ADAPTERS}/{spec.adapter}_reference.c", gcc.SYSTEM)
        ]
        package = Package(compiler, flags, ours)
        package.add_upload(spec.sources)
        if spec.adapter == "pqc":
            pqc.add_adapter(package)
        if spec.needs_sha3:
            pqc.add_sha3(package, "rv32i")
        package.link(context.folder / EXECUTABLE, [], also=_FUNCTIONS)
    except ToolKilled:
        raise
    except StepError as error:
        raise StepError(f"The reference implementation: {users_name(str(error))}") from None
    return ReferenceResult()


STEP = StepDefinition(
    Reference,
    ReferenceResult,
    build_reference,
    tools=(tools.RISCV_GCC, tools.RISCV_BINUTILS, tools.PICOLIBC, tools.QEMU),
    files=(*gcc.SUPPORT, pqc.SHA3_FILES),
)
