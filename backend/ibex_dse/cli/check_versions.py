"""For `scripts/setup`: fails if a tool on PATH is too old, without the time that all of `doctor` takes."""

import sys

from ibex_dse.flow.minimums import MINIMUMS, too_old
from ibex_dse.flow.tools import version

if __name__ == "__main__":
    if problems := too_old({tool.name: version(tool) for tool in MINIMUMS}):
        sys.exit("\n".join(f"error: {problem}" for problem in problems))
