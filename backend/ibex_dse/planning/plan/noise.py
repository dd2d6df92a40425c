"""The cores on which one synthesis is less certain than usual."""

from ibex_dse.domain.step import Plan

# Sizing chases the critical path, and ends somewhere else each time where many paths are nearly as long.
# By whether the multiplier is single-cycle and the registers are latches. docs/synthesis.md has the method.
_AREA_NOISE = {(False, True): 0.02, (True, False): 0.02, (True, True): 0.04}


def noise_of(steps: Plan) -> dict[str, float]:
    if "synthesise" not in steps:
        return {}
    parameters = steps["synthesise"].spec["hardware"]["parameters"]
    noise = _AREA_NOISE.get(
        (parameters["RV32M"].endswith("SingleCycle"), parameters["RegFile"].endswith("Latch"))
    )
    return {"area_kge": noise} if noise else {}
