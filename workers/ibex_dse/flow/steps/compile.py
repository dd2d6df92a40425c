"""Builds one operation of one implementation, and measures its code and data."""

import shutil
from pathlib import Path, PurePosixPath

import pythondata_cpu_ibex

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.compile import CompileResult, CompileSpec
from ibex_dse.domain.values import Scalar
from ibex_dse.flow import tools
from ibex_dse.flow.simulation import gcc
from ibex_dse.flow.simulation.file_names import users_file_names
from ibex_dse.flow.simulation.footprint import footprint
from ibex_dse.flow.simulation.intrinsics import write_headers
from ibex_dse.flow.simulation.listing import LISTING
from ibex_dse.flow.simulation.program import ELF, read_program
from ibex_dse.flow.step import Context, StepDefinition


def compile_firmware(spec: CompileSpec, context: Context) -> CompileResult:
    if spec.procedure.program == "elf":
        elf = Path(shutil.copyfile(context.path(spec.sources[0]), context.folder / ELF))
        program = read_program(elf)
        gcc.disassemble(context, elf, context.folder / LISTING)
        return footprint(program)
    with users_file_names():
        return _build(spec, context)


def _build(spec: CompileSpec, context: Context) -> CompileResult:
    files = [*spec.sources, *spec.headers]
    context.copy(files, context.scratch)
    gcc.copy_support(context)
    write_headers(spec.extensions, context.scratch / gcc.GENERATED)
    sources = [source.path.lstrip("/") for source in spec.sources]
    borrowed = [_copy_from_ibex(name, context) for name in spec.ibex_sources]
    folders = dict.fromkeys([*spec.include_dirs, *(str(PurePosixPath(name).parent) for name in borrowed)])

    built_in = all(source.root == "assets" for source in files)
    compiler = gcc.Gcc(context, spec.march, spec.mabi, shared_cache=built_in)
    flags = [*spec.flags, f"-{spec.optimisation}"]
    preprocessor = [*(f"-I{folder}" for folder in folders), *map(_define, spec.defines.items())]
    objects = compiler.compile_runtime()
    objects += [compiler.compile(source, [*flags, *preprocessor]) for source in [*borrowed, *sources]]

    elf = context.folder / ELF
    measured = spec.procedure.window or spec.procedure.region or spec.procedure.call.function
    called = {measured, *(call.function for call in spec.procedure.calls)}
    compiler.link(objects, elf, functions=sorted(called), flags=flags)
    gcc.disassemble(context, elf, context.folder / LISTING)

    if called != {measured}:
        elf = context.scratch / "measured.elf"
        compiler.link(objects, elf, functions=[measured], flags=flags)
    return footprint(read_program(elf))


def _copy_from_ibex(name: str, context: Context) -> str:
    """Brings the headers beside the source with it."""
    package = Path(pythondata_cpu_ibex.data_location).resolve()
    source = (package / name).resolve()
    if not (source.is_relative_to(package) and source.is_file()):
        raise StepError(f"the Ibex package has no file {name}")
    copy = Path("ibex", source.relative_to(package))
    (context.scratch / copy).parent.mkdir(parents=True, exist_ok=True)
    for file in (source, *source.parent.glob("*.h")):
        shutil.copyfile(file, context.scratch / copy.with_name(file.name))
    return str(copy)


def _define(item: tuple[str, Scalar]) -> str:
    name, value = item
    return f"-D{name}={int(value) if isinstance(value, bool) else value}"


STEP = StepDefinition(
    CompileSpec,
    CompileResult,
    compile_firmware,
    tools=(tools.IBEX, tools.RISCV_GCC, tools.RISCV_BINUTILS, tools.PICOLIBC),
    files=gcc.SUPPORT,
)
