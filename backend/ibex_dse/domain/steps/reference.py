"""Building an upload's reference for RV32. The spec is the algorithm's `Reference`."""

from ibex_dse.domain.values import Frozen

EXECUTABLE = "reference"


class ReferenceResult(Frozen):
    pass
