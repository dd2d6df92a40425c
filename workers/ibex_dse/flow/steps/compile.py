"""Builds one operation of one implementation, and measures its code and data."""

import shutil
from pathlib import Path, PurePosixPath

from ibex_dse.domain.steps.compile import CompileResult, CompileSpec
from ibex_dse.flow import confined, tools
from ibex_dse.flow.building.built_in import build_listed
from ibex_dse.flow.building.pqc import SHA3_FILES
from ibex_dse.flow.building.rewriter import Rewriter
from ibex_dse.flow.building.upload import build_upload, examine_markers
from ibex_dse.flow.building.void_main import has_void_main
from ibex_dse.flow.building.watched import Watched
from ibex_dse.flow.simulation import gcc
from ibex_dse.flow.simulation.clang import Clang
from ibex_dse.flow.simulation.file_names import users_file_names
from ibex_dse.flow.simulation.footprint import footprint
from ibex_dse.flow.simulation.intrinsics import write_headers
from ibex_dse.flow.simulation.program import ELF, read_program
from ibex_dse.flow.solver import Z3
from ibex_dse.flow.step import Context, StepDefinition


def compile_firmware(spec: CompileSpec, context: Context) -> CompileResult:
    options = "" if spec.procedure.program == "elf" else spec.stated_options
    rewriter = Rewriter(spec, context)
    try:
        with users_file_names():
            is_prebuilt = spec.procedure.program == "elf"
            result = _take_prebuilt(spec, context) if is_prebuilt else _build(spec, context, rewriter)
    except (gcc.CompileError, gcc.LinkError) as error:
        if not spec.may_fail:
            raise
        return CompileResult(code_bytes=0, data_bytes=0, options=options, error=str(error))
    void_main = bool(spec.procedure.program) and has_void_main(context.folder / ELF)
    rewritten = {name: name in rewriter.used for name in spec.rewrite_for}
    return result.model_copy(update={"void_main": void_main, "options": options, "rewritten": rewritten})


def _take_prebuilt(spec: CompileSpec, context: Context) -> CompileResult:
    elf = Path(shutil.copyfile(context.path(spec.sources[0]), context.folder / ELF))
    program = read_program(elf)
    Watched.of((), examine_markers(context, elf).strays).save(context.folder)
    return footprint(program)


def _build(spec: CompileSpec, context: Context, rewriter: Rewriter) -> CompileResult:
    files = [*spec.sources, *spec.headers]
    context.copy(files, context.scratch)
    gcc.copy_support(context)
    write_headers(spec.extensions, context.scratch / gcc.GENERATED)
    sources = [source.path.lstrip("/") for source in spec.sources]
    borrowed = [gcc.copy_from_ibex(name, context) for name in spec.ibex_sources]
    folders = dict.fromkeys([*spec.include_dirs, *(str(PurePosixPath(name).parent) for name in borrowed)])

    built_in = all(source.root == "assets" for source in files)
    kind = Clang if spec.compiler == "clang" else gcc.Gcc
    # With link-time optimisation, no object holds the code that will run.
    has_objects = (spec.rewrite_for or spec.keeps_objects) and not gcc.optimises_at_link_time(spec.flags)
    compiler = kind(context, spec.march, spec.mabi, built_in, rewriter.before_link if has_objects else None)
    flags = [*spec.flags, f"-{spec.optimisation}"]
    flags += [*(f"-I{folder}" for folder in folders), *gcc.macro_flags(spec.defines)]
    if spec.uploaded:
        return build_upload(spec, compiler, flags)
    return build_listed(spec, compiler, [*borrowed, *sources], flags)


STEP = StepDefinition(
    CompileSpec,
    CompileResult,
    compile_firmware,
    tools=(tools.IBEX, tools.RISCV_GCC, tools.RISCV_BINUTILS, tools.PICOLIBC, Z3),
    files=(*gcc.SUPPORT, SHA3_FILES, *confined.folders_of()),
)
