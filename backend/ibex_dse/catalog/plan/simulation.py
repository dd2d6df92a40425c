"""Cycles, traffic and memory: build the simulator and the firmware, run the call, and check it."""

from collections.abc import Mapping

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.cores import core_settings, hardware
from ibex_dse.catalog.plan.builder import PlanBuilder
from ibex_dse.catalog.plan.sheet import Sheet
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.simulation import (
    CompileResult,
    CompileSpec,
    SimulateResult,
    SimulateSpec,
    VerilateSpec,
)
from ibex_dse.domain.values import Scalar


def plan(builder: PlanBuilder, catalog: Catalog, point: Point) -> None:
    core = point.core
    settings = core_settings(catalog, core)
    algorithm = catalog.algorithms[point.algorithm]
    implementation = algorithm.implementations[point.implementation]
    operation = algorithm.operations[point.operation]
    # Verilator cannot run the latch register file, and its flip-flop twin takes the same cycles.
    twin = {"RegFile": "ff"} if settings["RegFile"] == "latch" else {}
    builder.add("verilate", VerilateSpec(hardware=hardware(catalog, core, **twin)), core.label)

    needed = [catalog.extensions[name].use(settings) for name in implementation.extensions]
    standard = {catalog.extensions[name].march for name in (*core.extensions, *implementation.extensions)}
    firmware = f"{point.algorithm}/{point.implementation} {point.operation}"
    options = {name.upper(): value for name, value in point.options.items()}
    compiling = CompileSpec(
        sources=implementation.sources,
        headers=implementation.headers,
        defines=algorithm.defines | implementation.defines | options,
        flags=implementation.flags,
        optimisation=point.optimisation,
        march="_".join([_base_isa(settings, point.compressed), "zicsr", *sorted(filter(None, standard))]),
        mabi="ilp32e" if settings["RV32E"] else "ilp32",
        extensions=tuple(use.model_copy(update={"sources": ()}) for use in needed),
        procedure=operation.procedure,
    )
    builder.add("compile", compiling, firmware)

    running = SimulateSpec(
        algorithm=point.algorithm,
        procedure=operation.procedure,
        model=operation.model,
        message_from=operation.message_from,
        workload=point.workload,
        settings={name: settings[name] for name, each in catalog.parameters.items() if each.scope == "run"},
        timing_check=point.timing_check,
    )
    title = f"{firmware}, {point.workload_label}, on {core.label}"
    builder.add("simulate", running, title, needs=["verilate", "compile"])


def _base_isa(settings: Mapping[str, Scalar], compressed: bool) -> str:
    return (
        "rv32" + ("e" if settings["RV32E"] else "i") + "m" * (settings["RV32M"] != "none") + "c" * compressed
    )


def read(sheet: Sheet, point: Point) -> None:
    firmware = sheet.result("compile", CompileResult)
    run = sheet.result("simulate", SimulateResult)
    if firmware is None or run is None:
        return
    sheet.verification = run.verification
    sheet.output_hex = run.output_hex
    sheet.put(
        cycles=run.cycles,
        instructions=run.instructions,
        fetched_bytes=run.fetched_bytes,
        loaded_bytes=run.loaded_bytes,
        stored_bytes=run.stored_bytes,
        code_bytes=firmware.code_bytes,
        data_bytes=firmware.data_bytes,
        stack_bytes=run.stack_bytes,
        memory_bytes=firmware.code_bytes + firmware.data_bytes + run.stack_bytes,
    )
