"""Builds an upload from its sources."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from ibex_dse.domain.steps.compile import CompileResult, CompileSpec
from ibex_dse.flow.building import pqc
from ibex_dse.flow.building.link_time import stays_apart
from ibex_dse.flow.building.markers import SLIP_INSTRUCTIONS, Findings, find_strays
from ibex_dse.flow.building.nist_record import listed_functions
from ibex_dse.flow.building.package import Package
from ibex_dse.flow.building.reach import Piece, read_map, unreached
from ibex_dse.flow.building.watched import Watched
from ibex_dse.flow.simulation import gcc
from ibex_dse.flow.simulation.file_names import users_name
from ibex_dse.flow.simulation.footprint import footprint
from ibex_dse.flow.simulation.listing import LISTING, read_listing
from ibex_dse.flow.simulation.program import ELF, read_program
from ibex_dse.flow.simulation.source_lines import frames
from ibex_dse.flow.step import Context

_SIMPLE_SYSTEM = "examples/sw/simple_system/common/simple_system_common.c"
_TIMER_VECTOR, _TIMER_HANDLER = "dse_timer_vector", "simple_timer_handler"
_ADAPTER = "firmware/adapters/lwc.c"


def build_upload(spec: CompileSpec, compiler: gcc.Gcc, flags: Sequence[str]) -> CompileResult:
    context, procedure = compiler.context, spec.procedure
    called = sorted({procedure.measured, *(call.function for call in procedure.calls)})
    roots = [procedure.measured]
    package = _compile(spec, compiler, flags, called)

    elf = context.folder / ELF
    package.link(elf, called)
    findings = examine_markers(context, elf)
    if _uses_the_timer(package, context.folder / LISTING):
        package.alias(_TIMER_VECTOR, _TIMER_HANDLER)
        called, roots = [*called, _TIMER_HANDLER], [*roots, _TIMER_HANDLER]
        package.link(elf, called)
        findings = examine_markers(context, elf)
    restraints = _restrain(package, elf, called, findings)
    if restraints:
        findings = examine_markers(context, elf)

    analysed, unused = _analysed(package, called, roots)
    Watched.of(unused, findings.strays).save(context.folder)
    # At link time, fewer functions would be optimised anew, and differently.
    if called != roots and not gcc.optimises_at_link_time(flags):
        analysed, unused = _analysed(package, roots, roots)
    sizes = footprint(read_program(analysed), without=[piece.with_padding for piece in unused])
    left_out = tuple(map(users_name, package.left_out()))
    keccak = spec.keccak if procedure.adapter == "pqc" else None
    return sizes.model_copy(update={"left_out": left_out, "restraints": restraints, "keccak": keccak})


def _compile(spec: CompileSpec, compiler: gcc.Gcc, flags: Sequence[str], called: Sequence[str]) -> Package:
    support = PurePosixPath(gcc.copy_from_ibex(_SIMPLE_SYSTEM, compiler.context))
    conventions = pqc.INCLUDES if spec.procedure.adapter == "pqc" else ()
    flags = [*flags, *conventions, *gcc.upload_flags(spec.sources), "-idirafter", str(support.parent)]
    library = [compiler.compile(gcc.STRINGS, [])] if spec.word_wise else []
    apart = partial(stays_apart, procedure=spec.procedure)
    package = Package(compiler, flags, compiler.compile_runtime(gcc.SYSTEM), library, apart)
    package.add_upload(spec.sources, required=spec.listed)
    if spec.procedure.adapter == "pqc":
        pqc.add_adapter(package, [spec.procedure.measured])
        if spec.keccak:
            pqc.add_sha3(package, spec.keccak)
    elif spec.procedure.adapter == "lwc":
        package.add(_ADAPTER, required=True)
        listed = listed_functions(compiler.context.scratch, package.units.values())
        if spec.procedure.measured in listed:
            package.alias(spec.procedure.measured, listed[spec.procedure.measured])

    # Simple System's functions replace the library's `puts`, so only code that asks for them gets them.
    read = {PurePosixPath(name).name for unit in package.needed_for(called) for name in unit.includes}
    has_own = any(PurePosixPath(each.path).name == support.name for each in spec.sources)
    if support.with_suffix(".h").name in read and not has_own:
        package.add(str(support), first=True)
    return package


def _uses_the_timer(package: Package, listing: Path) -> bool:
    has_handler = any(_TIMER_HANDLER in unit.defines for unit in package.units.values())
    return has_handler and any(",mie," in text for text in read_listing(listing).values())


def examine_markers(context: Context, elf: Path) -> Findings:
    """Also writes the listing."""
    gcc.disassemble(context, elf, context.folder / LISTING)
    listing = read_listing(context.folder / LISTING)
    return find_strays(read_program(elf), listing, partial(frames, context, elf))


def _analysed(package: Package, functions: Sequence[str], roots: Sequence[str]) -> tuple[Path, list[Piece]]:
    elf, map_file = _link_with_map(package, functions)
    return elf, unreached(elf, map_file, roots, lambda owner: owner.startswith("uploads/"))


def _link_with_map(package: Package, functions: Sequence[str]) -> tuple[Path, Path]:
    scratch = package.compiler.context.scratch
    elf, map_file = scratch / "analysed.elf", scratch / "analysed.map"
    flags = [*package.flags, gcc.map_option(map_file)]
    package.compiler.link(package.objects, elf, functions=functions, flags=flags)
    return elf, map_file


def _restrain(
    package: Package, elf: Path, called: Sequence[str], findings: Findings
) -> dict[str, tuple[str, ...]]:
    """Builds again, with as few restraints as keep the work between its markers. Gives them by source."""
    if not _faults(findings):
        return {}
    addresses = [*findings.doubtful, *(stray.address for stray in findings.strays)]
    placed = read_map(_link_with_map(package, called)[1])
    owners = {each.object for each in placed if any(map(each.span.holds, addresses))}
    sources = [unit.source for unit in package.units.values() if unit.object in owners]
    if gcc.optimises_at_link_time(package.flags):
        # The code then belongs to no one object, and is made from all that have C.
        sources = [unit.source for unit in package.needed_for(called) if unit.source.endswith(".c")]
    ladder = package.compiler.restraints

    def build(restraints: tuple[str, ...]) -> Findings:
        for source in sources:
            package.add(source, flags=restraints)
        package.link(elf, called)
        return examine_markers(package.compiler.context, elf)

    plain = read_program(elf).image
    scores: dict[tuple[str, ...], int] = {(): _faults(findings)}
    for restraints in ladder:
        scores[restraints] = _faults(build(restraints))
        # Where the lines cannot show a move, a change that only these passes make does.
        if restraints == ladder[0] and findings.doubtful and read_program(elf).image != plain:
            scores[()] += 1
        if not scores[restraints]:
            break
    best = min(scores, key=scores.__getitem__)
    build(best)
    return {users_name(source): best for source in sources if best}


def _faults(findings: Findings) -> int:
    moved = sum(SLIP_INSTRUCTIONS + 1 if stray.is_call else 1 for stray in findings.strays)
    return (moved if moved > SLIP_INSTRUCTIONS else 0) + len(findings.doubtful)
