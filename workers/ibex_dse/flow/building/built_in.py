"""Builds firmware of our own, whose manifest lists its sources."""

from collections.abc import Sequence

from ibex_dse.domain.steps.compile import CompileResult, CompileSpec
from ibex_dse.flow.building.link_time import stays_apart
from ibex_dse.flow.building.reach import unreached
from ibex_dse.flow.building.units import read_unit
from ibex_dse.flow.building.watched import Watched
from ibex_dse.flow.simulation import gcc
from ibex_dse.flow.simulation.footprint import footprint
from ibex_dse.flow.simulation.listing import LISTING
from ibex_dse.flow.simulation.program import ELF, read_program


def build_listed(
    spec: CompileSpec, compiler: gcc.Gcc, sources: Sequence[str], flags: Sequence[str]
) -> CompileResult:
    context, at_link_time = compiler.context, gcc.optimises_at_link_time(flags)
    objects = compiler.compile_runtime()
    for source in sources:
        objects.append(compiler.compile(source, flags))
        if at_link_time and stays_apart(read_unit(context.scratch, source, objects[-1], []), spec.procedure):
            compiler.compile(source, [*flags, gcc.NO_LINK_TIME])
    if spec.word_wise:
        objects.append(compiler.compile(gcc.STRINGS, []))

    elf = context.folder / ELF
    measured = spec.procedure.measured
    called = sorted({measured, *(call.function for call in spec.procedure.calls)})
    compiler.link(objects, elf, functions=called, flags=flags)
    gcc.disassemble(context, elf, context.folder / LISTING)
    Watched().save(context.folder)
    if called == [measured]:
        return footprint(read_program(elf))

    sized, map_file = context.scratch / "measured.elf", context.scratch / "measured.map"
    if not at_link_time:
        compiler.link(objects, sized, functions=[measured], flags=flags)
        return footprint(read_program(sized))
    # Linked alone, the measured function would be optimised anew, and differently.
    compiler.link(objects, sized, functions=called, flags=[*flags, gcc.map_option(map_file)])
    others = unreached(sized, map_file, [measured], lambda owner: False)
    return footprint(read_program(sized), without=[piece.with_padding for piece in others])
