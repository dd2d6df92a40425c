"""What a sweep's compiler axes come to for one firmware, so that a point names only what was done."""

from typing import Any

from ibex_dse.domain.algorithm import Algorithm, Implementation
from ibex_dse.domain.compiler_options import goal_of, is_known_to
from ibex_dse.domain.study import Sweep
from ibex_dse.planning.combinations import combinations

_UNKNOWN = dict.fromkeys(("compiler", "compiler_flags", "compiler_defaults"))


def compiler_settings(
    sweep: Sweep,
    algorithm: Algorithm,
    operation: str,
    implementation: Implementation,
    reasons: dict[tuple[str, str], None],
) -> list[dict[str, Any]]:
    """`reasons` gets each combination that is left out, with why."""
    procedure = implementation.procedures.get(operation) or algorithm.operations[operation]
    found: dict[tuple[Any, ...], dict[str, Any]] = {}
    for settings in combinations(sweep, "firmware", implementation):
        flags = settings["compiler_flags"].split()
        if procedure.program == "elf":
            settings |= _UNKNOWN
            if goal_of(settings["optimisation"], built_for_size=False):
                settings["optimisation"] = "O2"
        elif unknown := [flag for flag in flags if not is_known_to(settings["compiler"], flag)]:
            reasons[f"Clang with {unknown[0]}", "cannot be built: only GCC has that option"] = None
            continue
        elif implementation.stock_options:
            settings["compiler_defaults"] = "stock"
        found[tuple(settings.values())] = settings
    return list(found.values())
